// The Haskell program whose cores are timed, and GHC's own major collection of its heap.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { bigInput } from './harness.ts';

/** What the program printed about its own heap. */
type Truth = Record<'live_bytes' | 'gc_ns' | 'Customer' | 'Metric', number>;

export function bigCore(millions: number) {
  const truth: Truth = JSON.parse(readFileSync(bigInput('ghc', `ghc-${millions}.json`), 'utf8'));
  return { file: bigInput('ghc', `ghc-${millions}.core`), truth };
}

export async function collectionSeconds(millions: number) {
  const program = spawn(bigInput('ghc', 'big'), [String(millions), '+RTS', '-T'], { env: {} });
  const [line] = await once(createInterface(program.stdout), 'line');
  program.kill('SIGKILL');
  await once(program, 'exit');
  return (JSON.parse(line) as Truth).gc_ns / 1e9;
}
