import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixture, read, SEEDED, sumBy } from './reading.ts';

const event = (ph: string, name: string | undefined, ts: number, more = {}) => ({
  ph,
  name,
  ts,
  pid: 1,
  tid: 1,
  ...more,
});

/** Well nested calls, no two of which start together, and the stack during each tick. */
const nestedCalls = fc
  .array(fc.option(fc.constantFrom('a', 'b', 'c'), { freq: 2 }), { maxLength: 40 })
  .map((steps) => {
    const calls: { name: string; start: number; end: number }[] = [];
    const open: typeof calls = [];
    const ticks: { stack: string; weight: number }[] = [];
    for (let time = 0, all = ['main', ...steps]; time < all.length || open.length > 0; time++) {
      const name = all[time];
      if (name) open.push(calls[calls.push({ name, start: time, end: NaN }) - 1]);
      else if (open.length > 0) open.pop()!.end = time;
      if (open.length > 0) ticks.push({ stack: open.map(({ name }) => name).join(';'), weight: 1000 });
    }
    return { calls, want: sumBy(ticks, ({ stack }) => stack) };
  });

test('calls give the same stacks as whole events or as pairs, in any order, closed or not', async () => {
  const numbers = fc.array(fc.nat(), { minLength: 97, maxLength: 97 });
  await fc.assert(
    fc.property(
      nestedCalls,
      numbers,
      fc.constantFrom(']', '', ',', ',\n]'),
      ({ calls, want }, dice, ending) => {
        const epoch = 1.7e15;
        const events = calls.flatMap(({ name, start, end }, index) =>
          dice[index] % 2
            ? [event('X', name, epoch + start, { dur: end - start })]
            : [event('B', name, epoch + start), event('E', dice[index] % 4 ? name : undefined, epoch + end)],
        );
        const shuffled = events.map((own, at) => ({ own, key: dice[at] })).sort((a, b) => a.key - b.key);
        const got = read(JSON.stringify(shuffled.map(({ own }) => own)).slice(0, -1) + ending);
        expect([got.byStack, got.warnings]).toEqual([want, []]);
      },
    ),
    SEEDED,
  );
});

test('the same calls give the same stacks from speedscope’s events and samples', async () => {
  await fc.assert(
    fc.property(nestedCalls, ({ calls, want }) => {
      const names = ['main', 'a', 'b', 'c'];
      const events = calls
        .flatMap(({ name, start, end }) =>
          [
            ['O', start],
            ['C', end],
          ].map(([type, at]) => ({ type, at: Number(at), frame: names.indexOf(name) })),
        )
        .sort((a, b) => a.at - b.at);
      const samples = Object.keys(want).map((stack) => stack.split(';').map((name) => names.indexOf(name)));
      const shared = { frames: names.map((name) => ({ name })) };
      for (const profile of [
        { events, unit: 'microseconds' },
        { weights: Object.values(want), samples, unit: 'bytes' },
      ])
        expect(read({ profiles: [profile], shared })).toMatchObject({
          format: 'speedscope',
          byStack: want,
          warnings: [],
        });
    }),
    SEEDED,
  );
});

test.each([
  [
    'an end without a beginning',
    [event('E', 'x', 0), event('X', 'a', 1, { dur: 2 })],
    { a: 2000 },
    /1 end without/,
  ],
  [
    'a call without an end',
    [event('B', 'a', 0), event('X', 'b', 3, { dur: 2 })],
    { a: 3000, 'a;b': 2000 },
    /never ended/,
  ],
  [
    'a lost inner end',
    [event('B', 'a', 0), event('B', 'b', 1), event('E', 'a', 3), event('X', 'c', 9, { dur: 1 })],
    { a: 1000, 'a;b': 2000, c: 1000 },
    /never ended/,
  ],
  [
    'an overlap',
    [event('X', 'a', 0, { dur: 10 }), event('X', 'b', 5, { dur: 10 })],
    { a: 5000, 'a;b': 10_000 },
    /outlasted/,
  ],
  ['a cut event', '[{"ph":"X","name":"a","ts":0,"dur":1},{"ph":"X","args":{}', { a: 1000 }, /cut short/],
])('%s is mended and reported', (_, content, byStack, warning) => {
  expect(read(content)).toMatchObject({ byStack, warnings: [expect.stringMatching(warning)] });
});

test('rounding does not make a call the caller of the next', () => {
  const got = read([event('X', 'a', 0, { dur: 10.001 }), event('X', 'b', 10, { dur: 5 })]);
  expect([got.byStack, got.warnings]).toEqual([{ a: 10_000, b: 5000 }, []]);
});

test('chunks join in time order, on the thread that started the profile', () => {
  const chunk = (ts, cpuProfile, timeDeltas) =>
    event('P', 'ProfileChunk', ts, { tid: 9, id: '0x1', args: { data: { cpuProfile, timeDeltas } } });
  const node = (id, functionName, parent?) => ({ id, parent, callFrame: { functionName } });
  const { rows } = read({
    metadata: { padding: 'x'.repeat(100_000) },
    traceEvents: [
      chunk(200, { nodes: [node(3, 'b', 2)], samples: [3, 2] }, [-5, 25]),
      chunk(100, { nodes: [node(1, '(root)'), node(2, 'a', 1)], samples: [2, 2] }, [10, 20]),
      event('P', 'Profile', 50, { id: '0x1', args: { data: { startTime: 50 } } }),
      event('M', 'thread_name', 0, { args: { name: 'main' } }),
      event('R', 'start', 40),
    ],
  });
  expect(
    rows.map(({ stack, time, weight, thread }) => [stack, time / 1000, weight / 1000, thread.label]),
  ).toEqual([
    ['a', 20, 15, 'main'],
    ['a;b', 35, 5, 'main'],
    ['a', 40, 20, 'main'],
    ['a', 60, 0, 'main'],
  ]);
});

test('a real trace, in which two profilers watched one thread, counts its time once', () => {
  const { rows, profiles } = read(fixture('trace.json'));
  expect(profiles.map(({ name }) => name)).toEqual(['CPU samples', 'Trace events']);
  const inHeavy = rows
    .filter(({ stack }) => stack.includes('heavy'))
    .reduce((sum, { weight }) => sum + weight, 0);
  // The program runs it for 300 ms by the clock.
  expect(Math.abs(inHeavy / 300e6 - 1)).toBeLessThan(0.15);
});

test('samples over stackFrames are read, with quoted numbers and Hermes’s names', () => {
  const { byStack, rows } = read({
    samples: ['1', '4', '6'].map((ts, at) => ({ ts, tid: '7', sf: at + 1 })),
    stackFrames: { 3: { name: 'c' }, 2: { name: 'b(/app/b.js:12:3)', parent: 1 }, 1: { name: 'a' } },
  });
  expect(byStack).toEqual({ a: 3000, 'a;b': 2000 });
  expect(rows[1].frames[0].location).toMatchObject({ file: '/app/b.js', line: 12 });
});

test('names that hold data get a neutral one for exports', () => {
  const names = ['V8.Compile', 'Run cc -DKEY=secret', 'GET /users/7', 'checkout'];
  const events = names.map((name, ts) =>
    event('X', name, ts, { dur: 1, cat: ts === 3 ? 'blink.user_timing' : '' }),
  );
  expect(read(events).rows.map(({ frames }) => frames[0].redactedName)).toEqual([
    undefined,
    'Run …',
    'GET …',
    '(user timing)',
  ]);
  const folded = read('process 7:"python x.py --key=1";RegExp: secret;f https://a.example/?key=1;g 1');
  expect(folded.rows[0].frames.map(({ redactedName }) => redactedName)).toEqual([
    undefined,
    'f (URL)',
    'RegExp',
    'process',
  ]);
});

test('speedscope’s frames that close out of turn are reported', () => {
  const events = ['O0', 'O1', 'C0', 'C1'].map(([type, frame], at) => ({ type, frame: Number(frame), at }));
  const { warnings } = read({ shared: { frames: [{ name: 'a' }, { name: 'b' }] }, profiles: [{ events }] });
  expect(warnings.join()).toMatch(/closed while another/);
});

test('py-spy’s speedscope file has its weights and lines', () => {
  const { profiles, shared } = JSON.parse(fixture('work.speedscope.json').toString());
  const count = profiles[0].samples.filter((stack) => shared.frames[stack.at(-1)]?.name === 'heavy').length;
  const heavy = read(fixture('work.speedscope.json')).rows.filter(({ leaf }) => leaf === 'heavy');
  expect(heavy.map(({ weight }) => weight)).toEqual(Array(count).fill(5e6));
  expect(heavy[0].frames.map(({ location }) => location!.line)).toContain(12);
});

test.each(['1715000000000000', '1715000000000000000'])(
  'calls from %s µs keep their nanoseconds',
  async (epoch) => {
    const lengths = fc.array(fc.tuple(fc.integer({ min: 1, max: 3000 }), fc.nat(20)), { minLength: 1 });
    const stamp = (time: number) =>
      `${BigInt(epoch) + BigInt(Math.floor(time / 1000))}.${String(time % 1000).padStart(3, '0')}`;
    await fc.assert(
      fc.property(lengths, fc.boolean(), (calls, isPaired) => {
        let time = 0;
        const events = calls.map(([length, gap], at) => {
          const [start, end] = [(time += gap), (time += length)];
          return isPaired
            ? `{"ph":"B","name":"f${at}","ts":${stamp(start)}},{"ph":"E","ts": ${stamp(end)} }`
            : `{"ph":"X","name":"f${at}","ts":${stamp(start)},"dur":${length / 1000}}`;
        });
        const got = read(`[{"ph":"i","name":"start","ts":0},${events.join()}]`);
        expect(got.rows.map(({ stack, weight }) => [stack, weight])).toEqual(
          calls.map(([length], at) => [`f${at}`, length]),
        );
      }),
      SEEDED,
    );
  },
);

test('calls whose writer rounded their times since 1970 do not nest', () => {
  const events = Array.from({ length: 100 }, (_, at) => event('X', 'f', 1.715e15 + at * 1.12, { dur: 1.11 }));
  expect(Object.keys(read(events).byStack)).toEqual(['f']);
});

test('clang’s calls and headers take the time that its totals give, and the totals take none', () => {
  const { traceEvents } = JSON.parse(fixture('clang.json').toString());
  const totalOf = (name: string) => traceEvents.find((own) => own.name === `Total ${name}`).dur * 1000;
  // One header includes the other.
  const inHeaders = traceEvents.filter(({ name }) => name === 'Source').map(({ ts }) => ts);
  const bare = traceEvents.map((own) => ({ ...own, args: undefined }));
  for (const { rows, warnings } of [read(fixture('clang.json')), read(bare)]) {
    const timeIn = (name: string) =>
      rows.reduce((sum, { stack, weight }) => sum + (stack.split(';').includes(name) ? weight : 0), 0);
    // Each call's two ends are rounded to a microsecond.
    for (const name of ['ExecuteCompiler', 'Frontend', 'ParseFunctionDefinition'])
      expect(Math.abs(timeIn(name) - totalOf(name)), name).toBeLessThanOrEqual(4000);
    expect(timeIn('Source')).toBe((Math.max(...inHeaders) - Math.min(...inHeaders)) * 1000);
    expect([new Set(rows.map(({ thread }) => thread)).size, warnings]).toEqual([1, []]);
  }
});

test('a header and a call that overlap each end on time', () => {
  const header = (ph: string, ts: number) => event(ph, 'Source', ts, { cat: 'Source', id: 0 });
  const calls = [event('X', 'all', 0, { dur: 20 }), event('X', 'parse', 4, { dur: 10 })];
  expect(read([header('b', 1), header('e', 9), ...calls]).byStack).toEqual({
    all: 7000,
    'all;Source': 3000,
    'all;Source;parse': 5000,
    'all;parse': 5000,
  });
});

test('another program’s call that is named like a total is work', () => {
  const { byStack } = read([event('X', 'Total price', 0, { dur: 5 }), event('X', 'tax', 1, { dur: 1 })]);
  expect(byStack).toEqual({ 'Total price': 4000, 'Total price;tax': 1000 });
});

test('a negative duration, and a trace inside an open one, are reported for what they are', () => {
  const call = event('X', 'a', 0, { dur: 5 });
  expect(read([call, event('X', 'b', 1, { dur: -3 })]).warnings).toEqual([
    expect.stringMatching(/negative duration/),
  ]);
  expect(read([call, [call]]).warnings).toEqual([expect.stringMatching(/^1 array among the events/)]);
});

test('an open array that another follows is not called cut short', () => {
  const first = `[\n${JSON.stringify(event('X', 'a', 0, { dur: 5 }))},\n`;
  expect(read(first + first).warnings).toEqual([
    expect.stringContaining(`follows from byte ${first.length}:`),
  ]);
  expect(read(`${first}{"name": "b`).warnings).toEqual([expect.stringMatching(/cut short/)]);
});

test('times since 1970 with an exponent keep every digit, and too few digits are told', () => {
  const calls = (stamps: string[]) =>
    read(`[${stamps.map((ts, at) => `{"ph":"X","name":"f${at}","ts":${ts},"dur":0.1}`).join()}]`);
  const exact = calls(['1.7989412345678900e15', '1.7989412345678901e+15', '1.7989412345678902E15']);
  expect(exact.rows.map(({ stack, time }) => `${stack} ${time}`)).toEqual(['f0 0', 'f1 100', 'f2 200']);
  expect(exact.warnings).toEqual([]);
  expect(calls(['1.798941234567e15', '1.798941234568e15', '1.798941234569e15']).warnings).toEqual([
    expect.stringMatching(/steps of 1(\.0+)? ms/),
  ]);
});
