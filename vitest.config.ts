import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { findNode } from './bin/runtime.js';
import { hasDisplay } from './scripts/programs.js';

if (findNode() !== process.execPath) throw new Error('This Node is too old for the tests. Run "npm test".');

const MINUTE_MS = 60_000;

const WITH_WINDOWS = {
  // A real display has one keyboard focus, so there the files take turns.
  ...(hasDisplay() ? { fileParallelism: false } : { maxWorkers: 2, setupFiles: ['test/e2e/own-display.ts'] }),
  sequence: { groupOrder: 1 },
  expect: { poll: { timeout: MINUTE_MS / 2 } },
};

export default defineConfig({
  test: {
    // Many tests start the command line from its source, and this spares each start stripping the types.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules', '.cache', 'node') },
    setupFiles: ['test/temporary-home.ts', 'test/release-everything.ts'],
    // Time-outs only catch hangs, so they leave room for a slow and busy machine.
    testTimeout: 2 * MINUTE_MS,
    hookTimeout: 2 * MINUTE_MS,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          maxWorkers: '100%',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**', 'test/packaging/**', 'test/versions/**'],
        },
      },
      {
        extends: true,
        test: { name: 'versions', include: ['test/versions/**/*.test.ts'], hookTimeout: 10 * MINUTE_MS },
      },
      { extends: true, test: { name: 'e2e', include: ['test/e2e/**/*.test.ts'], ...WITH_WINDOWS } },
      {
        extends: true,
        test: { name: 'packaging', include: ['test/packaging/**/*.test.ts'], ...WITH_WINDOWS },
      },
    ],
  },
});
