import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { NO_STACK } from '../../../../main/models/stacks.ts';
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { eventsOf, EXAMPLE, METHODS, packed, regular, streamed, type TraceEvent } from './write.ts';
import { importers } from '../importers.ts';

const artTrace = importers['art-trace'];

const read = (bytes: Buffer) => artTrace.open({ file: new BufferSource(bytes) }).readThreads(() => {});
const add = (totals, key: string, weight: number) =>
  weight > 0 && (totals[key] = (totals[key] ?? 0) + weight);

/** Microseconds by thread and stack. */
function weightsOf({ frames, stacks, samples }, clock: string) {
  const totals = {};
  samples.sampleStack.forEach((stack, at) => {
    if (samples.profiles[samples.sampleProfile[at]].name !== clock) return;
    const names = [];
    for (let entry = stack; entry !== NO_STACK; entry = stacks.parent[entry])
      names.unshift(
        ...Array(stacks.repeat[entry]).fill(frames[stacks.frame[entry]].name.slice('Till.'.length)),
      );
    add(
      totals,
      [samples.threads[samples.sampleThread[at]].id, ...names].join(),
      samples.sampleWeight[at] / 1000,
    );
  });
  return totals;
}

/** The same by replaying the events, counting from event `from` on. */
function replayed(events: TraceEvent[], clock: 'cpu' | 'wall', from = 0) {
  const totals = {};
  for (const [thread, own] of Map.groupBy(events, (event) => event.thread)) {
    const running: string[] = [];
    own.forEach((event, at) => {
      if (running.length > 0 && events.indexOf(own[at - 1]) >= from)
        add(totals, [thread, ...running].join(), event[clock] - own[at - 1][clock]);
      if (event.action === 0) running.push(METHODS[event.method]);
      else running.pop();
    });
  }
  return totals;
}

test.each([regular, streamed])(
  'a %o trace has dmtracedump’s exclusive and inclusive times',
  async (write) => {
    const report = readFileSync(
      join(import.meta.dirname, '../../../fixtures/android/dmtracedump.txt'),
      'utf8',
    );
    const trace = await analysed({ file: scratch().write('calls', write(EXAMPLE)) });
    const [wall, cpu] = trace.profiles();
    expect([wall.name, cpu.name]).toEqual(['wall time', 'thread CPU time']);
    expect(cpu.threads.map(({ label }) => label).sort()).toEqual(['größe', 'main', 'worker 1']);
    const { rows } = trace.top({ ...ALL, profile: cpu.profile, sort: 'self' });
    expect(rows).toHaveLength(METHODS.length);
    for (const { name, self, total } of rows) {
      const figure = (before: string) =>
        Number(new RegExp(`^${before} com.example.${name} `, 'm').exec(report)![1]) * 1000;
      expect([self, total], name).toEqual([figure(' +(\\d+) .*\\]'), figure('\\[.* (\\d+)')]);
    }
  },
);

const step = fc.tuple(
  fc.integer({ min: 1, max: 3 }),
  fc.integer({ min: -2, max: 4 }),
  fc.nat(900),
  fc.nat(900),
);
const steps = fc.array(step, { maxLength: 60, size: 'max' });

test('every layout gives each stack its time, even when the 32-bit clock starts again', async () => {
  await fc.assert(
    fc.property(steps, fc.constantFrom(0, 2 ** 32 - 5000), (some, start) => {
      const events = eventsOf([[1, 0, 1, 1], ...some], start);
      for (const bytes of [
        regular(events),
        streamed(events),
        regular(events, 1),
        regular(events, 2),
        packed(events),
      ]) {
        expect(artTrace.recognises(bytes)).toBe(true);
        expect(weightsOf(read(bytes), 'wall time')).toEqual(replayed(events, 'wall'));
        expect(read(bytes).warnings).toEqual([]);
      }
      expect(weightsOf(read(streamed(events)), 'thread CPU time')).toEqual(replayed(events, 'cpu'));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('methods that were running when tracing began are known from their exits', () => {
  expect(weightsOf(read(regular(EXAMPLE.slice(100))), 'wall time')).toEqual(replayed(EXAMPLE, 'wall', 100));
});

test.each([
  ['ends inside a record', regular(EXAMPLE).subarray(0, -3), /cut short/],
  [
    'lacks its summary',
    streamed(EXAMPLE).subarray(0, streamed(EXAMPLE).indexOf('*version') - 7),
    /before its summary/,
  ],
  [
    'filled its buffer',
    Buffer.from(regular(EXAMPLE).toString('latin1').replace('=false', '=true'), 'latin1'),
    /buffer filled/,
  ],
])('a trace that %s says so', (_, bytes, message) => {
  expect(read(bytes).warnings).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test('a trace without records or calls is refused', () => {
  expect(() => read(regular(EXAMPLE).subarray(0, 200))).toThrow(/without its records/);
  expect(() => read(regular([]))).toThrow(/no calls/);
});

test('a damaged trace gives positive times or an InputError', async () => {
  const layouts = fc.constantFrom(...[regular, streamed, packed].map((write) => write(EXAMPLE.slice(0, 40))));
  await fc.assert(
    fc.property(layouts, fc.array(fc.tuple(fc.nat(2000), fc.nat(255))), (sound, changes) => {
      const bytes = Buffer.from(sound);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      const weights = unlessDamaged(() => read(bytes))?.samples.sampleWeight ?? [];
      expect(weights.every((weight) => weight > 0 && weight < Infinity)).toBe(true);
    }),
    { seed: 1, numRuns: 600 },
  );
});
