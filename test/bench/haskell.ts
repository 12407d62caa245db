// Haskell programs that make inputs. Each is compiled once, which needs `ghc`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { dumpCore } from './big-heap.ts';
import { INPUTS } from './harness.ts';

export function built(name: string, source: string, ...flags: string[]) {
  const program = join(INPUTS, name);
  mkdirSync(INPUTS, { recursive: true });
  if (!existsSync(program))
    execFileSync('ghc', ['-v0', '-O', ...flags, '-outputdir', `${program}.o`, source, '-o', program]);
  return program;
}

export const shapeCore = (shape: string) => async (file: string, size: number) => {
  const program = built('shapes', join(import.meta.dirname, 'shapes.hs'), '-optl-static');
  const child = spawn(program, [shape, String(size)], { env: {} });
  await once(child.stdout, 'data');
  try {
    dumpCore(child, file);
  } finally {
    child.kill('SIGKILL');
  }
};
