// Made-up logs, for what the captures do not have.
import * as fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ingest } from '../../../../main/engine/ingest.ts';
import {
  block,
  census,
  collection,
  END,
  type Event,
  eventBytes,
  header,
  logOf,
  message,
  u16,
  u32,
  u64,
  u8,
  z,
} from '../../../fixtures/eventlog.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { everythingIn, exported } from '../../engine/sharing/exporting.ts';
import { ALL } from '../../engine/traces.ts';
import { bandsOf, censusesOf, openedBytes, selfWeights, warningsOf, wholeRun } from './open.ts';

const ipe = (address: number, symbol: string, label: string, place: string, type = 53): Event => [
  169,
  1,
  u64(address),
  z(symbol, String(type), '', label, 'Main', place),
];
const byInfoTable: Event = [160, 1, u8(0), u64(0), u32(8), z('', '', '', '', '', '', '')];

function stackOf(trace, sample: number) {
  const { frame, repeat } = trace.stackColumns(trace.samples(ALL).rows[sample].stack);
  const names = new Map(
    trace.top({ ...ALL, profile: 0, sort: 'self' }).rows.map((row) => [row.frame, row.name]),
  );
  return Array.from(frame).flatMap((own, at) => Array(repeat[at]).fill(names.get(own)));
}

test('events come out in time order, however blocks and their events are shuffled', async () => {
  const blocks = fc.array(
    fc.tuple(fc.option(fc.nat(3)), fc.array(fc.integer({ min: 1, max: 50 }), { maxLength: 20 })),
    { maxLength: 12 },
  );
  await fc.assert(
    fc.asyncProperty(blocks, async (all) => {
      let count = 0;
      const events = all.map(([, times]) => times.map((time) => message(time, `${count++}`)));
      const trace = await openedBytes(logOf(...all.map(([capability], at) => block(capability, events[at]))));
      const expected = events
        .flat()
        .sort((a, b) => a[1] - b[1])
        .map(([, time, text]) => [time, String(text)]);
      expect(trace.events(ALL).rows.map(({ time, text }) => [time, text])).toEqual(expected);
      expect(warningsOf(trace)).toEqual([]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([0, 1])(
  'an IPE entry whose length is %i too long is read, even after the band that uses it',
  async (excess) => {
    const definitions = block(null, [
      ipe(0x4000, 'sat_s1_info', 'render', 'A.hs:(3,7)-(5,2)', 15),
      message(2, 'after'),
    ]);
    definitions.writeUInt16BE(definitions.readUInt16BE(34) + excess, 34);
    const trace = await openedBytes(
      logOf(block(null, [byInfoTable, ...census(5, { '0x4000': 80 })]), definitions),
    );
    expect(bandsOf(trace)).toMatchObject([
      { name: 'thunk render', location: { file: 'A.hs', line: 3, column: 7, endLine: 5 } },
    ]);
    expect(trace.events({ ...ALL, text: 'after' }).total).toBe(1);
    expect(warningsOf(trace)).toEqual([]);
  },
);

test('sizes come from the header: longer events are read, and shorter or unknown ones only listed', async () => {
  const events: Event[] = [
    [51, 1, u32(0), u64(700), u32(9)],
    [53, 2, u16(0)],
    [999, 3, u8(1), u16(2)],
  ];
  const trace = await openedBytes(Buffer.concat([header({ 51: 16, 53: 2 }), ...events.map(eventBytes), END]));
  expect(trace.events(ALL).rows.map(({ name, value }) => [name, value])).toEqual([
    ['Live bytes', 700],
    ['Event of type 53', null],
    ['Event of type 999', null],
  ]);
});

test('old logs mark neither the end of a census nor the generation of a collection', async () => {
  const censuses = [...census(10, { a: 1 }), ...census(20, { a: 2, b: 3 })].filter(([id]) => id !== 165);
  const [leader, helper] = [collection(30, 40), collection(31, 42)].map((events) => events.slice(0, 2));
  const trace = await openedBytes(logOf(block(null, censuses), block(0, leader), block(1, helper)));
  expect(censusesOf(trace)).toEqual([{ a: 1 }, { a: 2, b: 3 }]);
  expect(trace.pauses(wholeRun(trace))).toEqual([{ start: 30, end: 40, generation: null, copied: null }]);
});

test('the concurrent collector’s last step is a pause', async () => {
  const trace = await openedBytes(
    logOf(
      block(0, collection(10, 20)),
      block(null, [
        [202, 50],
        [203, 80],
      ]),
    ),
  );
  expect(trace.timelineFigures().pauses).toMatchObject({ count: 2, total: 40, longest: 30 });
});

test('the environment is never stored', async () => {
  const file = scratch().write(
    'log',
    logOf(block(null, [[31, 1, u32(0), z('KEY=swordfish')], message(2, 'greeting')])),
  );
  const stored = readFileSync(await ingest({ file }));
  expect([stored.includes('greeting'), stored.includes('swordfish')]).toEqual([true, false]);
});

test('a cost-centre stack of 255 is marked as cut', async () => {
  const sample = (time: number, depth: number): Event => [
    167,
    time,
    u32(0),
    u64(time),
    u8(depth),
    ...Array(depth).fill(u32(7)),
  ];
  const trace = await openedBytes(
    logOf(
      block(null, [
        [168, 1, u64(1000)],
        sample(2, 0),
        sample(3, 2),
        sample(4, 255),
        [161, 5, u32(7), z('go', 'M', 'M.hs:1:1'), u8(0)],
      ]),
    ),
  );
  expect([0, 1].map((at) => stackOf(trace, at))).toEqual([['MAIN'], ['go', 'go', 'MAIN']]);
  expect(trace.profiles()).toMatchObject([
    { samples: 3, total: 3000, cuts: [{ end: 'truncated', samples: 1 }] },
  ]);
});

const item = (address: number) => Buffer.concat([u8(1), u64(address)]);
const part = (tag: number, time: number, thread: number, ...items: Buffer[]): Event => [
  181,
  time,
  u16(tag),
  u32(0),
  u32(thread),
  u16(items.length),
  ...items,
];

test('stack samples are joined from their parts, across capabilities, with their annotations', async () => {
  const string = (id: number, text: string): Event => [
    181,
    2,
    u16(0xffcc),
    u64(id),
    u16(text.length),
    Buffer.from(text),
  ];
  const trace = await openedBytes(
    logOf(
      block(1, [
        part(0xffca, 11, 5, item(0x300), Buffer.concat([u8(3), u64(1), u64(9)])),
        part(0xffca, 12, 6),
        [181, 13, Buffer.from('another program’s')],
      ]),
      block(0, [
        string(1, 'Größe'),
        string(2, 'B.hs'),
        [181, 3, u16(0xffcd), u64(9), u32(14), u32(2), u64(2)],
        part(0xffcb, 10, 5, item(0x100), item(0x999)),
      ]),
      block(null, [
        ipe(0x100, 'block_c1_info', 'main', 'A.hs:9:1'),
        ipe(0x200, '$wfib_info', 'fib', 'A.hs:2:1', 14),
        ipe(0x300, 'block_c2_info', '', ':'),
        [44, 4, u32(5), Buffer.from('worker')],
      ]),
    ),
  );
  expect(stackOf(trace, 0)).toEqual(['Größe', 'fib', '0x999', 'main']);
  // An annotation can show any value.
  expect(everythingIn(exported(trace)).includes('Größe')).toBe(false);
  expect(trace.profiles()).toMatchObject([
    { name: 'stack samples', samples: 2, threads: [{ id: '5', label: 'worker' }, { id: '6' }] },
  ]);
  expect(selfWeights(trace, 'stack samples')).toEqual({ Größe: 1 });
  const { rows } = trace.top({ ...ALL, profile: 0, sort: 'self' });
  expect(rows[0].location).toMatchObject({ file: 'B.hs', line: 14 });
  expect(rows.filter(({ approximate }) => approximate).map(({ name }) => name)).toEqual(['fib']);
  expect(warningsOf(trace)).toEqual([]);
});

test('a stack sample in an unknown form is counted in a warning', async () => {
  const trace = await openedBytes(logOf(block(0, [part(0xffca, 1, 5, u8(9)), part(0xffca, 2, 5, item(1))])));
  expect(trace.profiles()[0].samples).toBe(1);
  expect(warningsOf(trace)).toEqual([expect.stringContaining('1 message of ghc-stack-profiler')]);
});

test('a heap profile that took no census says so', async () => {
  const trace = await openedBytes(logOf(block(null, [byInfoTable])));
  expect(trace.timeline().heapProfile).toBeNull();
  expect(warningsOf(trace)).toEqual([expect.stringContaining('+RTS -i')]);
});
