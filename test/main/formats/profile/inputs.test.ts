import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALL, analysed } from '../../engine/traces.ts';
import { fixture, read } from './reading.ts';

const TEXTS = [
  'work.cpuprofile',
  'work.heapprofile',
  'trace.json',
  'lines.perf.txt',
  'work.folded',
  'work.speedscope.json',
];

async function opened<T>(bytes: Buffer | string, ask: (trace: Awaited<ReturnType<typeof analysed>>) => T) {
  const file = path.join(fs.mkdtempSync(path.join(process.env.STILLFRAME_HOME!, 'input-')), 'file');
  fs.writeFileSync(file, bytes);
  const trace = await analysed({ file });
  try {
    return ask(trace);
  } finally {
    trace.close();
  }
}

const top = (trace) => trace.top({ profile: 0, sort: 'self', ...ALL }).rows;

test.each(TEXTS)('%s is the same with a byte order mark, and as packed UTF-16 with CRLF', async (name) => {
  const want = await opened(fixture(name), top);
  const text = `\ufeff${fixture(name).toString().replaceAll('\n', '\r\n')}`;
  expect(want.length).toBeGreaterThan(0);
  expect(await opened(text, top)).toEqual(want);
  expect(await opened(zlib.gzipSync(Buffer.from(text, 'utf16le')), top)).toEqual(want);
});

test.each(TEXTS.filter((name) => /profile|json/.test(name)))(
  'a second document after %s is mentioned',
  (name) => {
    const { byStack, warnings } = read(fixture(name));
    expect(read(Buffer.concat([fixture(name), Buffer.from('\r\n\0\0\x1a')])).warnings).toEqual(warnings);
    const twice = read(Buffer.concat([fixture(name), fixture(name)]));
    expect(twice.byStack).toEqual(byStack);
    expect(twice.warnings).toContainEqual(expect.stringContaining('first JSON document'));
  },
);

test.each([
  ['a;b 3\na;c -2\n'],
  ['{"shared":{"frames":[{"name":"a"}]},"profiles":[{"samples":[[0],[0]],"weights":[3,-2]}]}'],
  ['{"head":{"callFrame":{},"selfSize":3,"children":[{"callFrame":{},"selfSize":-2}]}}'],
])('a negative weight in %s is called that', (content) => {
  const { rows, warnings } = read(content);
  expect(rows.map(({ weight }) => weight)).toEqual([3]);
  expect(warnings).toEqual([expect.stringMatching(/^1 negative weight/)]);
});

test('a character that straddles two pieces of UTF-16 survives', async () => {
  const text = `\ufeff${'\n'.repeat(2 ** 19 - 4)}a;😀 1`.replace('\n'.repeat(6), 'a;b 1\n');
  const rows = await opened(Buffer.from(text, 'utf16le').swap16(), top);
  expect(rows.map(({ name }) => name).sort()).toEqual(['a', 'b', '😀']);
});

test.each([...TEXTS.filter((name) => name !== 'trace.json'), 'cpu.pb.gz'])(
  'damage to %s is read or refused',
  async (name) => {
    const sound = fixture(name);
    const changes = fc.array(
      fc.tuple(fc.nat(sound.length - 1), fc.constantFrom(...Buffer.from('019-"[]{},; \n\xff', 'latin1'))),
      { maxLength: 4 },
    );
    await fc.assert(
      fc.property(changes, fc.option(fc.nat(sound.length)), (changes, length) => {
        const bytes = Buffer.from(sound);
        for (const [at, value] of changes) bytes[at] = value;
        let rows;
        try {
          ({ rows } = read(bytes.subarray(0, length ?? undefined)));
        } catch (error) {
          return void expect(error).toMatchObject({ name: 'InputError' });
        }
        expect(rows.every(({ weight, time }) => weight >= 0 && time >= 0)).toBe(true);
      }),
      { seed: 1, numRuns: 80 },
    );
  },
);

test.each([
  ['heap profile: 1: 16 [1: 16] @ heap/1048576\n1: 16 [1: 16] @ 0x1\n', /legacy text/],
  ['threadcreate profile: total 4\n4 @ 0x1 0x2\n', /legacy text/],
  [Buffer.from(new BigUint64Array([0n, 3n, 0n, 10_000n, 0n]).buffer), /legacy binary/],
  [Buffer.from(new Uint32Array([0, 3, 0, 10_000, 0]).buffer), /legacy binary/],
  [Buffer.from(`\n\x20${'\x01'.repeat(32)}`.repeat(4)), /Perfetto/],
  [
    'Analysis of sampling shop (pid 7) every 1 millisecond\nProcess: shop [7]\n',
    /macOS’s sample.*stackcollapse-sample/,
  ],
  ['\n\n   libc.so.1`read+0x15\n   shop`main+0x2c\n     12\n', /DTrace.*stackcollapse\.pl/],
  ['Attaching 1 probe...\n\n@[\n    main+44\n]: 12\n', /bpftrace.*stackcollapse-bpftrace/],
  ['@samples[\r\n    read+18\r\n    main+44\r\n]: 12\r\n', /bpftrace/],
  ['Weight\tSelf Weight\t\tSymbol Name\n4.00 s  100.0%\t0 s\t \tshop (7)\n', /Instruments.*speedscope/],
  ['<?xml version="1.0"?>\n<trace-query-result>\n', /Instruments.*xctrace/],
  ['{"version":2,"type":"Inspector","nodes":[0,0,0,0],"nodeClassNames":["<root>"]}', /Safari/],
  ['# callgrind format\nversion: 1\n', /Callgrind/],
  ['# tracer: nop\n  sh-1 [000] 1.5: sched_switch: prev_comm=sh\n', /ftrace/],
  ['```json\n[{"ph":"X"}]\n```\n', /Markdown fence/],
  ['// from the server\n{"traceEvents":[]}', /behind a comment/],
  ['{"name":"a package"}', /not a snapshot/],
  ['[{"id":1}]', /not a snapshot/],
  ['Dear reader,\nsee page 4\n', /not a snapshot/],
  ['a;b;c\n1;2;3\n', /not a snapshot/],
  ['{"traceEvents":[]}', /without any timed events/],
  ['a;b -1\na;c -2\n', /2 negative weights/],
  ['a;b 0\n', /without any samples/],
])('%s is refused for what it is', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a trace’s markers, counters, collections and threads are on the timeline, even without calls', async () => {
  const moments = [
    { ph: 'C', name: 'queue', ts: 130, pid: 1, args: { waiting: 7 } },
    { ph: 'i', name: 'ready', ts: 100, pid: 1, tid: 2 },
    { ph: 'I', name: 'UpdateCounters', ts: 150, pid: 1, args: { data: { jsHeapSizeUsed: 4096 } } },
  ];
  const calls = [
    { ph: 'X', name: 'MinorGC', ts: 120, dur: 5, pid: 1, tid: 2 },
    { ph: 'X', name: 'Task', ts: 110, dur: 50, pid: 1, tid: 2 },
    { ph: 'M', name: 'thread_name', pid: 1, tid: 2, args: { name: 'main' } },
  ];
  const series = [
    { name: 'queue waiting', peak: 7 },
    { role: 'heap-size', peak: 4096 },
  ];
  expect(await opened(JSON.stringify(moments), (trace) => trace.timeline())).toMatchObject({
    duration: 50_000,
    markers: 1,
    series,
    tracks: [],
  });
  const [timeline, first] = await opened(JSON.stringify([...moments, ...calls]), (trace) => [
    trace.timeline(),
    trace.samples(ALL).rows[0],
  ]);
  expect(timeline).toMatchObject({
    duration: 60_000,
    pauses: 1,
    series,
    tracks: [{ name: 'main (2)', spans: 3 }],
  });
  expect(first).toMatchObject({ time: 10_000, weight: 10_000 });
});
