// What every case needs: large inputs, empty libraries, and timed runs of the command line.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { root } from '../../bin/runtime.js';
import { watchMemory } from './memory.ts';

/** One line of the report. `ratio` compares the result with `of`, and should be at most `target`. */
export interface Row {
  input: string;
  measure: string;
  result: string;
  ratio?: number;
  of?: string;
  target?: number;
}

export const RUNS = Number(process.env.BENCH_RUNS ?? 3);

export const formatSeconds = (seconds: number) => `${seconds.toPrecision(3)} s`;

export const INPUTS = resolve(process.env.INIT_CWD ?? '.', process.env.BENCH_INPUTS ?? join(root, '.bench'));

/** The folder of large inputs, after making any of this kind that are missing. */
export function bigInputs(kind: string): string {
  const folder = INPUTS;
  const maker = join(root, '../shared/tools/big-inputs');
  if (existsSync(maker)) {
    execFileSync(maker, [folder, kind], { stdio: ['ignore', 2, 2] });
  } else if (!existsSync(folder)) {
    console.error(
      `The inputs are made by ${maker}, which is missing. Set BENCH_INPUTS to a folder that has them.`,
    );
    process.exit(1);
  }
  return folder;
}

/** Measures RUNS times, each with an empty library, and gives the median of each figure. */
export async function medians<Figures extends Record<string, number>>(
  what: string,
  measure: () => Promise<Figures>,
): Promise<Figures> {
  const runs: Figures[] = [];
  while (runs.length < RUNS) {
    console.error(`${what}: run ${runs.length + 1} of ${RUNS}`);
    const home = mkdtempSync(join(tmpdir(), 'stillframe-bench-'));
    process.env.STILLFRAME_HOME = home;
    runs.push(await measure().finally(() => rmSync(home, { recursive: true, maxRetries: 5 })));
  }
  const median = (name: string) => runs.map((run) => run[name]).sort((a, b) => a - b)[RUNS >> 1];
  return Object.fromEntries(Object.keys(runs[0]).map((name) => [name, median(name)])) as Figures;
}

/** Wall time and peak memory of some work by a process and its descendants. */
export async function timed<Answer>(pid: number, work: () => Promise<Answer>, startedMs = performance.now()) {
  const stopWatching = watchMemory(pid);
  const answer = await work();
  return { answer, seconds: (performance.now() - startedMs) / 1000, ...stopWatching() };
}

/** Runs the built command line as a user would, start-up included. */
export const stillframe = (...args: string[]) =>
  runScript(join(root, 'bin/stillframe.js'), ...args, '--json');

/** Times Node with these arguments. The script must print JSON. */
export function runScript(...args: string[]) {
  const startedMs = performance.now();
  const child = spawn(process.execPath, args, {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const answer = async () => {
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    assert.equal(status, 0, `${args.join(' ')} failed`);
    return JSON.parse(output);
  };
  return timed(child.pid!, answer, startedMs);
}
