import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../../shared/input/problems.ts';
import {
  block,
  census,
  collection,
  END,
  eventBytes,
  header,
  logOf,
  message,
  running,
} from '../../../fixtures/eventlog.ts';
import { unpacked } from '../../../fixtures/unpacked.ts';
import { ALL } from '../../engine/traces.ts';
import { bandsOf, censusesOf, openedBytes, warningsOf, wholeRun } from './open.ts';

const GROUPS = [0, 1, 2, 3].map((group) =>
  Array.from({ length: 10 }, (_, at) => message(100 + group * 10 + at, `${group}.${at}`)),
);
const BLOCKS = GROUPS.map((events) => block(0, events));
const LOG = logOf(...BLOCKS);
const TEXTS = GROUPS.flat().map(([, , text]) => String(text));
const startOf = (number: number) => header().length + number * BLOCKS[0].length;
const textsOf = (trace) => trace.events(ALL).rows.map(({ text }) => text);

test('a log cut anywhere gives the events that are whole, and says that it is cut', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: startOf(0), max: LOG.length - 1 }), async (length) => {
      const trace = await openedBytes(LOG.subarray(0, length));
      const whole = GROUPS.flat().filter((event) => LOG.subarray(0, length).includes(eventBytes(event)));
      expect(textsOf(trace)).toEqual(TEXTS.slice(0, whole.length));
      expect(warningsOf(trace)).toEqual([expect.stringMatching(/cut short.*--eventlog-flush-interval/)]);
    }),
    {
      seed: 2,
      numRuns: 60,
      examples: [[startOf(0)], [startOf(1)], [startOf(1) + 5], [LOG.length - 2], [LOG.length - 1]],
    },
  );
});

test('a cut or damaged header is refused', async () => {
  await expect(openedBytes(LOG.subarray(0, 40))).rejects.toThrow(/ends inside its header/);
  await expect(openedBytes(Buffer.from(LOG).fill(0x41, 24, 28))).rejects.toThrow(/header is damaged/);
});

test.each([
  ['LF to CRLF', /\n/g, '\r\n'],
  ['LF to CR', /\n/g, '\r'],
  ['CR to LF', /\r/g, '\n'],
  ['CR to nothing', /\r/g, ''],
])('a log whose line ends were converted (%s) is refused for that', async (_, from, to) => {
  const text = unpacked('eventlog/threads.eventlog').toString('latin1');
  await expect(openedBytes(Buffer.from(text.replace(from, to), 'latin1'))).rejects.toThrow(
    /line ends were converted/,
  );
});

test('a log that has lost single bytes is damaged, and its program was not killed', async () => {
  const place = fc.integer({ min: startOf(2) + 24, max: LOG.length - 3 });
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(place, { minLength: 1, maxLength: 4 }), async (places) => {
      const trace = await openedBytes(Buffer.from(LOG.filter((_, at) => !places.includes(at))));
      expect(warningsOf(trace)).toEqual([expect.stringMatching(/is damaged.*as binary/)]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a hole costs only the rest of the blocks that it touches', async () => {
  const holes = fc.record({
    from: fc.integer({ min: startOf(0), max: startOf(3) - 41 }),
    fill: fc.constantFrom(0, 0xff, 0x77),
  });
  await fc.assert(
    fc.asyncProperty(holes, async ({ from, fill }) => {
      const trace = await openedBytes(Buffer.from(LOG).fill(fill, from, from + 40));
      const untouched = GROUPS.filter((_, at) => startOf(at + 1) <= from || startOf(at) >= from + 40);
      expect(textsOf(trace)).toEqual(
        expect.arrayContaining(untouched.flat().map(([, , text]) => String(text))),
      );
      expect(warningsOf(trace)).toEqual([expect.stringContaining('is damaged')]);
    }),
    { seed: 3, numRuns: 60, examples: [[{ from: startOf(0), fill: 0xff }]] },
  );
});

test('the warning says when the lost events were', async () => {
  const trace = await openedBytes(
    Buffer.from(LOG).fill(0x77, startOf(1) + 24 + 3 * 15, startOf(1) + 24 + 3 * 15 + 2),
  );
  expect(textsOf(trace)).toEqual([...TEXTS.slice(0, 13), ...TEXTS.slice(20)]);
  expect(warningsOf(trace)[0]).toContain(
    '105 B could not be read, which held events between 112 ns and 119 ns',
  );
});

test('bytes that are missing from the middle cost only their block', async () => {
  const trace = await openedBytes(
    Buffer.concat([LOG.subarray(0, startOf(1) + 24 + 15), LOG.subarray(startOf(1) + 24 + 45)]),
  );
  expect(textsOf(trace)).toEqual([...TEXTS.slice(0, 11), ...TEXTS.slice(13)]);
  expect(warningsOf(trace)).toEqual([expect.stringContaining('is damaged')]);
});

test('no pause, span or census reaches across a hole', async () => {
  const [start, ...rest] = collection(30, 9000, 1);
  const [begin, a, b, end] = census(20, { a: 1, b: 2 });
  const hole = block(0, [message(40, 'lost')]).fill(0x77, 24, 26);
  const before = block(0, [...running(1, 1, 5), ...census(10, { a: 5 }), begin, a, start]);
  const after = block(0, [[b[0], 8000, ...b.slice(2)], [end[0], 8000, ...end.slice(2)], ...rest] as never);
  const trace = await openedBytes(logOf(before, hole, after));
  expect(trace.timelineFigures()).toMatchObject({ pauses: { count: 0 }, tracks: [{ running: 4, gc: 0 }] });
  expect(censusesOf(trace)).toEqual([{ a: 5 }]);
});

test('a census that the end of the file cuts is left out', async () => {
  const trace = await openedBytes(
    Buffer.concat([
      header(),
      block(null, [...census(1, { a: 9, b: 9 }), ...census(2, { a: 9, b: 9 }).slice(0, 2)]),
    ]),
  );
  expect(censusesOf(trace)).toEqual([{ a: 9, b: 9 }]);
});

test('a second log after the first is mentioned', async () => {
  const trace = await openedBytes(Buffer.concat([header(), BLOCKS[0], END, LOG]));
  expect(textsOf(trace)).toEqual(TEXTS.slice(0, 10));
  expect(warningsOf(trace)).toEqual([expect.stringContaining('More bytes follow')]);
});

test.each(['threads.eventlog', 'cost-centres.eventlog', 'cost-centres.hp', 'cost-centres.prof', 'json.prof'])(
  'however %s is changed, it is answered or refused with a reason',
  async (name) => {
    const original = unpacked(`eventlog/${name}`);
    const changes = fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    });
    await fc.assert(
      fc.asyncProperty(fc.noBias(changes), async (all) => {
        const bytes = Buffer.from(original);
        for (const [at, byte] of all) bytes[at] = byte;
        const trace = await openedBytes(bytes).catch(
          (error) => void expect(error).toBeInstanceOf(InputError),
        );
        if (!trace) return;
        for (const { profile } of trace.profiles()) trace.top({ ...ALL, profile, sort: 'self' });
        if (!trace.info().hasTimeline) return;
        expect(trace.events(ALL).total).toBe(trace.timeline().events);
        expect(trace.timelineFigures().productivity ?? 0).toBeGreaterThanOrEqual(0);
        trace.bandChart({ ...wholeRun(trace), bands: bandsOf(trace).map(({ band }) => band) });
        for (const { track } of trace.timeline().tracks) trace.trackActivity({ ...wholeRun(trace), track });
      }),
      { seed: 4, numRuns: 15 },
    );
  },
);
