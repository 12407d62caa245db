// The Haskell program whose cores are timed, and GHC's own major collection of its heap.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { bigInput, cached, INPUTS } from './harness.ts';

/** What the program printed about its own heap. */
type Truth = Record<'live_bytes' | 'gc_ns' | 'Customer' | 'Metric', number>;

export function dumpCore({ pid }: ChildProcess, file: string) {
  execFileSync('gcore', ['-o', file, String(pid)], { stdio: 'ignore' });
  renameSync(`${file}.${pid}`, file);
}

/** Lends the program once it has built its heap and collected it. */
async function whileRunning(
  millions: number,
  use: (program: ChildProcess, truth: string) => void = () => {},
) {
  const program = spawn(bigInput('ghc', 'big'), [String(millions), '+RTS', '-T'], { env: {} });
  try {
    const [line] = await once(createInterface(program.stdout), 'line');
    use(program, line);
    return JSON.parse(line) as Truth;
  } finally {
    program.kill('SIGKILL');
    await once(program, 'exit');
  }
}

export async function bigCore(millions: number) {
  const [file, truthFile] = ['core', 'json'].map((extension) => join(INPUTS, `ghc-${millions}.${extension}`));
  if (!existsSync(file))
    await whileRunning(millions, (program, truth) => {
      writeFileSync(truthFile, truth);
      dumpCore(program, file);
    });
  return { file: cached(file), truth: JSON.parse(readFileSync(truthFile, 'utf8')) as Truth };
}

export const collectionSeconds = async (millions: number) => (await whileRunning(millions)).gc_ns / 1e9;
