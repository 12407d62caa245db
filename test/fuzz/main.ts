// node test/fuzz/main.ts SECONDS [FIRST [TARGET…]] fuzzes for that much processor time, from case FIRST.
// node test/fuzz/main.ts TARGET:NUMBER… runs those cases again, and keeps their files.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Case, casesOf, cpuSeconds, Fuzzer } from './fuzz.ts';
import { TARGETS } from './targets.ts';

const RUNS_A_ROUND = 40;
const args = process.argv.slice(2);
const isReplay = args[0]?.includes(':');

function* cases(): Generator<Case> {
  if (isReplay) {
    for (const [target, number] of args.map((arg) => arg.split(':')))
      yield { target, number: Number(number) };
    return;
  }
  const [seconds = 600, start = 1000, ...chosen] = args;
  for (let first = Number(start); ; first += RUNS_A_ROUND) {
    for (const target of chosen.length > 0 ? chosen : Object.keys(TARGETS)) {
      if (cpuSeconds() > Number(seconds)) return;
      yield* casesOf(target, first, RUNS_A_ROUND);
    }
  }
}

const folder = mkdtempSync(join(tmpdir(), 'stillframe-fuzz-'));
const fuzzer = new Fuzzer(folder);
const counts = { read: 0, warned: 0, refused: 0, faults: 0 };
let stopped = false;
process.once('SIGINT', () => (stopped = true)).once('SIGTERM', () => (stopped = true));
for (const order of cases()) {
  if (stopped) break;
  const outcome = await fuzzer.run(order);
  counts[typeof outcome === 'string' ? outcome : 'faults']++;
  if (typeof outcome !== 'string') console.log(`${order.target}:${order.number} ${outcome.fault}`);
}
await fuzzer.stop();
console.log(JSON.stringify({ ...counts, seconds: Math.round(cpuSeconds()) }));
if (isReplay) console.log(`The files are in ${folder}`);
else rmSync(folder, { recursive: true });
process.exitCode = Number(counts.faults > 0);
