// The figures that are expected are those of the JDK's own reader: see Totals.java.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FirstAllocations } from '../../../../main/formats/jfr/first-allocations.ts';
import { Reader } from '../../../../main/formats/jfr/reader.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import { formatBytes } from '../../../../shared/text/format.ts';
import { mainProfile } from '../../../../shared/text/profiles.ts';
import { scratch, unpacked } from '../../../fixtures/unpacked.ts';
import { everyExport, exported } from '../../engine/sharing/exporting.ts';
import { analysed } from '../../engine/traces.ts';
import { importers } from '../importers.ts';

const METRICS = {
  'jdk.ExecutionSample': 'CPU samples',
  'jdk.CPUTimeSample': 'CPU time',
  'jdk.NativeMethodSample': 'Samples in native methods, waiting or running',
  'jdk.ObjectAllocationSample': 'Allocated bytes',
  TLAB: 'Allocated bytes',
  locks: 'Time waiting for locks',
};

/** Ledger.java holds a lock for 40 ms. */
const ONE_WAIT = 50e6;

const recording = (name: string) => unpacked(`jfr/${name}.jfr`);
const truthOf = (name: string) =>
  JSON.parse(readFileSync(join(import.meta.dirname, `../../../fixtures/jfr/${name}.json`), 'utf8'));
const read = (bytes: Buffer) => importers.jfr.open({ file: new BufferSource(bytes) }).readThreads(() => {});

/** By metric, in the form that Totals.java prints. */
function totalsOf({ samples, stacks, frames }) {
  const totals = {};
  samples.sampleProfile.forEach((profile, at) => {
    const own = (totals[samples.profiles[profile].name] ??= {});
    const add = (key: string, amount: number) => (own[key] = (own[key] ?? 0) + amount);
    const top = frames[stacks.frame[samples.sampleStack[at]]];
    add('samples', 1);
    add('total', samples.sampleWeight[at]);
    if (samples.endings[samples.sampleEnding[at]].end === 'truncated') add('truncated', 1);
    if (top?.function.startsWith('Ledger.'))
      add(`${top.function}:${top.location.line}${top.inlined ? ' inlined' : ''}`, samples.sampleWeight[at]);
  });
  return totals;
}

test.each(['ledger-11', 'ledger-17', 'ledger-21', 'ledger-25', 'cpu-time-25'])(
  '%s has the JDK’s totals, lines and inlined frames',
  (name) => {
    const dump = read(recording(name));
    const expected = Object.entries(truthOf(name)).flatMap(([event, totals]) =>
      event in METRICS ? [[METRICS[event], totals]] : [],
    );
    const [found, truth] = [totalsOf(dump), Object.fromEntries(expected)];
    // One wait there has its stack in the chunk before, where the JDK does not look.
    if (name === 'ledger-11') {
      const [own, theirs] = [found, truth].map((totals) => totals[METRICS.locks]);
      expect(own['Ledger.post:24'] - theirs['Ledger.post:24']).toBeLessThan(ONE_WAIT);
      theirs['Ledger.post:24'] = Math.max(own['Ledger.post:24'], theirs['Ledger.post:24']);
    }
    expect(found).toEqual(truth);
    const first = truthOf(name)['first allocations'];
    expect(dump.warnings.map(({ message }) => message)).toEqual(
      first ? [expect.stringContaining(`${formatBytes(first.total)} in ${first.samples} samples`)] : [],
    );
  },
);

test('it opens on the CPU, without the thread that idles in epoll, and has its pauses', async () => {
  const trace = await analysed({ file: scratch().write('recording', recording('ledger-21')) });
  const labelsOf = ({ threads }) => threads.map(({ label }) => label);
  const profiles = trace.profiles();
  expect(mainProfile(profiles).name).toBe('CPU samples');
  expect(labelsOf(profiles[0])).toContain('réport-一');
  expect(
    profiles.filter((profile) => labelsOf(profile).includes('reader') && profile.unit === 'count'),
  ).toEqual([profiles.at(-1)]);
  expect(labelsOf(profiles.find(({ name }) => name === METRICS.locks))).not.toContain('idle');
  const { samples: count, total } = truthOf('ledger-21')['jdk.GCPhasePause'];
  expect(trace.timelineFigures().pauses).toMatchObject({ count, total });
  expect(profiles[0].span.end).toBeLessThanOrEqual(trace.timeline().duration);
  // The recording names the file that it was written to.
  for (const [what, bytes] of everyExport(trace)) expect(bytes.includes('/srv/app'), what).toBe(false);
}, 30_000);

test('what old threads and carriers allocated before the recording is left out', async () => {
  const trace = await analysed({ file: scratch().write('recording', recording('warm-21')) });
  const { total, threads } = trace.profiles().find(({ name }) => name === 'Allocated bytes');
  const { allocated } = truthOf('warm-21');
  expect(total).toBeGreaterThan(allocated * 0.85);
  expect(total).toBeLessThanOrEqual(allocated);
  expect(threads.find(({ label }) => label === 'late').total).toBeGreaterThanOrEqual(20e6);
  expect(trace.info().warnings[0].message).toContain('leaves out 4.0 GB');
});

test('the first allocation sample is the earliest, in whatever order events come', async () => {
  const threads = fc.array(fc.integer({ min: 1, max: 5 }));
  await fc.assert(
    fc.property(threads, threads, fc.gen(), (owners, started, gen) => {
      const samples = owners.map((thread, ticks) => ({
        thread,
        ticks,
        time: 0,
        weight: 1,
        stack: 0,
        ending: 0,
      }));
      const kept: number[] = [];
      const allocations = new FirstAllocations(({ ticks }) => kept.push(ticks));
      for (const sample of gen(fc.shuffledSubarray, samples, { minLength: samples.length }))
        allocations.add(sample.thread, sample);
      for (const thread of started) allocations.addStart(thread, 9);
      allocations.settle();
      const within = samples.filter(
        ({ thread, ticks }) => started.includes(thread) || owners.indexOf(thread) < ticks,
      );
      expect(kept.toSorted((a, b) => a - b)).toEqual(within.map(({ ticks }) => ticks));
    }),
    { seed: 1 },
  );
});

test('a deadlock in the last thread dump comes first, also in a shared copy', async () => {
  const trace = await analysed({ file: scratch().write('recording', recording('warm-21')) });
  for (const own of [trace, await analysed({ file: exported(trace) })])
    expect(own.findings()[0]).toMatchObject({ rule: 'deadlock', location: { file: 'Warm.java', line: 18 } });
  expect(trace.findings()[0].title).toMatch(/east.*west/);
  expect(trace.quietSamples()).toBeNull();
  for (const [what, bytes] of everyExport(trace)) expect(bytes.includes('/srv/app'), what).toBe(false);
}, 30_000);

test('a function is the same one in the thread dump and in samples', () => {
  const { frames, stacks, threads, samples } = read(recording('warm-21'));
  const outermost = (stack: number): number =>
    stacks.parent[stack] < 0 ? stacks.frame[stack] : outermost(stacks.parent[stack]);
  const dumped = outermost(threads.find(({ label }) => label === 'east').stack);
  const sampled = samples.sampleStack.map(outermost).find((frame) => frames[frame]?.name === 'Thread.run');
  expect(dumped).not.toBe(sampled);
  expect(samples.frameFunction[dumped]).toBe(samples.frameFunction[sampled]);
});

test('without such a report there are no threads, and the gap is told', async () => {
  const bytes = recording('warm-21');
  const file = scratch().write('recording', bytes.subarray(0, Number(bytes.readBigInt64BE(8))));
  const { threadCount, notExamined } = (await analysed({ file })).info();
  expect(threadCount).toBe(0);
  expect(notExamined[0].reason).toContain('jfr print --events ThreadDump');
});

test('native methods are marked, and a lambda has one name in every run', () => {
  for (const name of ['ledger-11', 'ledger-17', 'ledger-21', 'ledger-25']) {
    const { frames } = read(recording(name));
    expect(frames.find((frame) => frame.name === 'EPoll.wait').type).toBe('native method');
    for (const frame of frames.filter((own) => own.function.startsWith('Ledger$$')))
      expect(frame.function).toMatch(/^Ledger\$\$Lambda(?:\$\d+)?\.\w+$/);
  }
});

test('recordings of two releases can be joined', () => {
  const count = (name: string) => truthOf(name)['jdk.ExecutionSample'].samples;
  const joined = read(Buffer.concat([recording('ledger-25'), recording('ledger-17')]));
  expect(totalsOf(joined)['CPU samples'].samples).toBe(count('ledger-25') + count('ledger-17'));
  expect(joined.samples.sampleTime[0]).toBeGreaterThanOrEqual(0);
});

test('an unfinished recording, and one of Oracle’s old format, say so', () => {
  const bytes = recording('cpu-time-25');
  expect(read(Buffer.from(bytes).fill(5, 64, 65)).warnings[0].message).toContain('not finished');
  expect(() => read(Buffer.from(bytes).fill(0, 4, 6))).toThrow(/Mission Control/);
});

test('a recording that is cut anywhere warns, and keeps its whole chunks', async () => {
  const bytes = recording('ledger-21');
  const firstChunk = Number(bytes.readBigInt64BE(8));
  const countIn = (dump) => dump?.samples?.sampleStack.length ?? 0;
  const [least, most] = [firstChunk, bytes.length].map((end) => countIn(read(bytes.subarray(0, end))));
  await fc.assert(
    fc.property(fc.integer({ min: 4, max: bytes.length - 1 }), (end) => {
      fc.pre(end !== firstChunk);
      const dump = unlessDamaged(() => read(bytes.subarray(0, end)));
      expect(countIn(dump)).toBeGreaterThanOrEqual(end > firstChunk ? least : 0);
      expect(countIn(dump)).toBeLessThanOrEqual(most);
      if (dump) expect(dump.warnings[0].message).toContain('cut short');
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('every 64-bit integer is passed over whole, and is a key of its own', async () => {
  const written = (value: bigint) => {
    const bytes: number[] = [];
    for (; value >= 128n && bytes.length < 8; value >>= 7n) bytes.push(Number(value & 127n) | 128);
    return Buffer.from([...bytes, Number(value)]);
  };
  await fc.assert(
    fc.property(fc.bigInt(0n, 2n ** 64n - 2n), fc.bigInt(0n, 63n), (wide, shift) => {
      const value = wide >> shift;
      const bytes = Buffer.concat([written(value), written(value + 1n)]);
      const [keys, skipping] = [new Reader(bytes), new Reader(bytes)];
      const key = keys.key();
      expect(key).not.toBe(keys.key());
      if (value < 2n ** 53n) expect(key).toBe(Number(value));
      skipping.skipIntegers(2);
      expect([keys.at, skipping.at]).toEqual([bytes.length, bytes.length]);
    }),
    { seed: 1 },
  );
});
