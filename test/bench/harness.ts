// What every case needs: large inputs, empty libraries, and timed runs of programs.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { root } from '../../bin/runtime.js';
import { watchMemory } from './memory.ts';
import type { Cost, Row } from './rows.ts';

/** The measures of one input. A case is a list of these, and one that fails does not stop the others. */
export interface Trial {
  input: string;
  /** It is run with `--headline` too. */
  isHeadline?: boolean;
  rows(): AsyncIterable<Row> | Iterable<Row>;
}

export const RUNS = Number(process.env.BENCH_RUNS ?? 3);

export const INPUTS = resolve(process.env.INIT_CWD ?? '.', process.env.BENCH_INPUTS ?? join(root, '.bench'));

/** Reads a file, so that no program is timed waiting for the disk. */
export function cached(file: string): string {
  execFileSync('cat', [file], { stdio: 'ignore' });
  return file;
}

/** The path of a large input. Those of its kind are made if it is missing. */
export function bigInput(kind: string, name: string): string {
  const [file, maker] = [join(INPUTS, name), join(root, '../shared/tools/big-inputs')];
  if (existsSync(file)) return cached(file);
  assert.ok(existsSync(maker), `${file} is missing. Set BENCH_INPUTS to a folder that has it.`);
  execFileSync(maker, [INPUTS, kind], { stdio: ['ignore', 2, 2] });
  return file;
}

const SCRATCH = mkdtempSync(join(tmpdir(), 'stillframe-bench-'));
process.on('exit', () => clearScratch());

export const clearScratch = () => rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 });

/** A path that is removed when the trial ends. The file is written if there is any content. */
export function scratchFile(name: string, content?: string | Uint8Array): string {
  mkdirSync(SCRATCH, { recursive: true });
  if (content !== undefined) writeFileSync(join(SCRATCH, name), content);
  return join(SCRATCH, name);
}

interface Figures {
  [name: string]: number | Figures | null;
}

function medianOf(runs: Figures[string][]): Figures[string] {
  const [first] = runs;
  if (first === null) return null;
  if (typeof first === 'number') return (runs as number[]).toSorted((a, b) => a - b)[runs.length >> 1];
  const of = (name: string) => medianOf(runs.map((run) => (run as Figures)[name]));
  return Object.fromEntries(Object.keys(first).map((name) => [name, of(name)]));
}

/** Measures RUNS times, each with an empty library, and gives the median of each figure. */
export async function medians<Found extends Figures>(measure: () => Promise<Found>): Promise<Found> {
  const runs: Found[] = [];
  while (runs.length < RUNS) {
    const home = (process.env.STILLFRAME_HOME = mkdtempSync(scratchFile('library-')));
    runs.push(await measure().finally(() => rmSync(home, { recursive: true, maxRetries: 5 })));
  }
  return medianOf(runs) as Found;
}

export function secondsOf(work: () => unknown): number {
  const startedMs = performance.now();
  work();
  return (performance.now() - startedMs) / 1000;
}

/** Wall time and peak memory of some work by a process and its descendants. */
export async function timed(pid: number, work: () => Promise<unknown>, startedMs = performance.now()) {
  const stopWatching = watchMemory(pid);
  await work();
  return { seconds: (performance.now() - startedMs) / 1000, ...stopWatching() };
}

/** Times a whole process, which must succeed. Its output goes to a file, so that no reader holds it up. */
export async function run([program, ...args]: string[], check: (output: Buffer) => unknown): Promise<Cost> {
  const [output, errors] = ['output', 'errors'].map((name) => scratchFile(name));
  const streams = [output, errors].map((path) => openSync(path, 'w'));
  const startedMs = performance.now();
  const child = spawn(program, args, { cwd: SCRATCH, stdio: ['ignore', ...streams] });
  streams.forEach((stream) => closeSync(stream));
  const { seconds, totalBytes } = await timed(child.pid!, () => once(child, 'exit'), startedMs);
  assert.equal(
    child.exitCode,
    0,
    `${program} ${args.join(' ')}: ${readFileSync(errors, 'utf8').slice(-300)}`,
  );
  await check(readFileSync(output));
  return { seconds, totalBytes };
}

/** Checks the end of an output that may be too long for a string. */
export const endingIn = (pattern: RegExp) => (output: Buffer) =>
  assert.ok(pattern.test(output.subarray(-65536).toString()), `the output does not match ${pattern}`);

export const asJson = (check: (answer: any) => unknown) => (output: Buffer) =>
  check(JSON.parse(String(output)));

/** Like `run`, for another tool. Null if that is not installed. */
export async function runPeer(command: string[] | null, check: (output: Buffer) => unknown) {
  try {
    return command && (await run(command, check));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall !== `spawn ${command?.[0]}`) throw error;
    return null;
  }
}

export const STILLFRAME = [process.execPath, join(root, 'bin/stillframe.js')];

/** Runs the built command line as a user would, start-up included, and checks its JSON. */
export const ask = (args: string[], check: (answer: any) => unknown) =>
  run([...STILLFRAME, ...args, '--json'], asJson(check));

/** `ask`, for an answer that is wanted afterwards. */
export async function stillframe(...args: string[]) {
  let answer: any;
  const cost = await ask(args, (given) => (answer = given));
  return { ...cost, answer };
}
