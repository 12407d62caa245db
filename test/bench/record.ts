import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';

/** Has perf sample a command, with a copy of the stack in each sample. */
export function recordCalls(file: string, ...command: string[]) {
  const options = '-q -N -m 4096 -e cpu-clock:u -F 4999 --call-graph dwarf'.split(' ');
  mkdirSync(dirname(file), { recursive: true });
  execFileSync('perf', ['record', ...options, '-o', `${file}.partial`, '--', ...command], {
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 2, 2],
  });
  renameSync(`${file}.partial`, file);
}
