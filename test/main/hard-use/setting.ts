import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { vi } from 'vitest';
import { openTrace } from '../../../main/engine/engine.ts';
import { ingest } from '../../../main/engine/ingest.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { scratch } from '../../fixtures/unpacked.ts';

/** As many as the program made. */
export const SESSIONS = 2000;

/** For a test that starts a dozen processes in turn. */
export const SLOW = { timeout: 600_000 };

/** An empty library, and a Haskell core of the test's own with its executable beside it. */
export function setting() {
  const { folder, write } = scratch();
  const [home, file] = [join(folder, 'library'), join(folder, 'core')];
  vi.stubEnv('STILLFRAME_HOME', home);
  const { request } = ghcFixture('faults/growth-before');
  copyFileSync(request.file, file);
  copyFileSync(request.exe, join(folder, 'app'));
  const stored = (ending = '') =>
    readdirSync(home, { recursive: true, encoding: 'utf8' })
      .filter((name) => /^(traces|in-use)./.test(name) && name.endsWith(ending))
      .map((name) => join(home, name));
  return { folder, write, home, file, stored };
}

export const open = async (file: string) =>
  openTrace(await ingest({ file }), () => ({ folders: [], mappings: [], choices: {} }));

export async function sessionsIn(file: string) {
  const trace = await open(file);
  try {
    return trace.findTypes('Session')[0].count;
  } finally {
    trace.close();
  }
}

export async function run(program: string, args: string[], options = {}) {
  const child = spawn(program, args, options);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, status, signal };
}
