import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PROJECT } from './window.ts';

/** Some libraries of each bundle: direct, indirect, and with WebAssembly inside. */
const BUNDLED = {
  main: ['commander', 'minipass', 'xxhash-wasm', 'zod'],
  renderer: ['@codemirror/view', '@lucide/svelte', 'entities', 'svelte'],
  report: ['markdown-it', 'svelte'],
};

export function licencesOf(library: string) {
  const cwd = join(PROJECT, 'node_modules', library);
  return globSync('LICEN[CS]E*', { cwd }).map((file) => [file, readFileSync(join(cwd, file), 'utf8').trim()]);
}

/** `folder` has a folder for each bundle. */
export function expectNotices(folder: string) {
  for (const [bundle, libraries] of Object.entries(BUNDLED)) {
    const notices = readFileSync(join(folder, bundle, 'LICENSES.md'), 'utf8');
    for (const library of libraries) expect(notices, library).toContain(licencesOf(library)[0][1]);
    expect(notices, 'a library without a text').not.toMatch(/^## \S+ - \d.*\n(\n## |$(?![^]))/m);
  }
}
