// Haskell programs that make inputs. Each is compiled once, which needs `ghc`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { INPUTS } from './harness.ts';

export function built(name: string, source: string, ...flags: string[]) {
  const program = join(INPUTS, name);
  mkdirSync(INPUTS, { recursive: true });
  if (!existsSync(program))
    execFileSync('ghc', ['-v0', '-O', ...flags, '-outputdir', `${program}.o`, source, '-o', program]);
  return program;
}
