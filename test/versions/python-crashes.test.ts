import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../fixtures/unpacked.ts';
import { ALL, analysed } from '../main/engine/traces.ts';
import { installed } from './conda.ts';

const PROGRAM = `import ctypes, os, sys
def decode():
    ctypes.CDLL('./libext.so').parse_frame(None)
def give_up():
    os.abort()
globals()[sys.argv[1]]()
`;

/** It needs `kernel.core_pattern=core`. */
function crashed(version: string, call: string) {
  const { folder } = scratch();
  writeFileSync(join(folder, 'job.py'), PROGRAM);
  writeFileSync(join(folder, 'ext.c'), 'int parse_frame(const char *p) { return p[0]; }');
  execFileSync('gcc', ['-g', '-shared', '-fPIC', 'ext.c', '-o', 'libext.so'], { cwd: folder });
  const python = join(installed(`py${version}`, `python=${version}`), 'bin/python');
  spawnSync('/bin/sh', ['-c', 'ulimit -c unlimited; exec "$@"', 'sh', python, 'job.py', call], {
    cwd: folder,
    env: {},
  });
  return join(folder, 'core');
}

describe.each(['3.11', '3.14'])('Python %s', (version) => {
  test('a fault in an extension names its line, and the Python line that called it', async () => {
    const trace = await analysed({ file: crashed(version, 'decode') });
    const [{ title, location }] = trace.findings();
    expect(title).toBe('The program crashed with SIGSEGV in `parse_frame`, under `decode` at job.py:3.');
    expect(location.file).toMatch(/ext\.c$/);
    const { thread } = trace.crash().thread;
    const names = (withNative) =>
      trace.foldedFrames({ thread, withNative, ...ALL }).rows.map(({ name }) => name);
    expect([names(false)[0], ...names(false).slice(-2)]).toEqual(['parse_frame', 'decode', '<module>']);
    expect(names(true).at(-1)).toBe('_start');
  });

  test('an abort is put at the Python line', async () => {
    const [{ title, location }] = (await analysed({ file: crashed(version, 'give_up') })).findings();
    expect([title, location.line]).toEqual([
      'The program crashed with SIGABRT under `give_up` at job.py:5.',
      5,
    ]);
  });
});
