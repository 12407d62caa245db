// Real recordings against `perf script`.
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { perfFixture } from '../../../fixtures/perf.ts';
import { json, text } from '../../cli/run.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { readsOrRefuses } from '../process/damage.ts';
import { importers } from '../importers.ts';

const perfData = importers['perf-data'];

function samplesOf(trace) {
  const profiles = trace.profiles();
  const threads = new Map<number, object>(
    profiles.flatMap((own) => own.threads.map((row) => [row.thread, row])),
  );
  return trace.samples(ALL).rows.map((sample) => {
    const { frame, repeat } = trace.stackColumns(sample.stack);
    const frames = [...frame].flatMap((number, at) => Array(repeat[at]).fill(trace.frame(number)));
    return {
      ...threads.get(sample.thread),
      ...sample,
      event: profiles[sample.profile].name,
      frames: frames.filter(({ inlined }) => !inlined),
    };
  });
}

/** perf cannot unwind past generated code, nor name it in a pipe's recording, so the source says what is there. */
function symbolsOf({ frames }) {
  const names = frames.map(({ symbol }) => symbol).filter((symbol) => symbol !== '[unknown]');
  const generated = frames.findIndex(({ file }) => file.endsWith('.map'));
  return generated < 0
    ? names
    : [...names.slice(0, generated), 'generated function', 'in_generated_code', 'run', '_start'];
}

const functionsOf = ({ frames }) => frames.flatMap((frame) => frame.function ?? []);
const messagesOf = (trace) => trace.info().warnings.map(({ message }) => message);
const read = async (request) => samplesOf(await analysed(request));

test.each(['fp', 'flat', 'events', 'group', 'piped', 'packed2', 'dwarf', 'packed'])(
  '%s has the samples that perf script prints',
  async (name) => {
    const { request, samples } = perfFixture(name);
    const found = await read(request);
    const facts = ({ id, process, weight, event }) => [id, process, weight, event];
    expect(found.map(facts)).toEqual(samples.map(facts));
    expect(found.map(functionsOf)).toEqual(samples.map(symbolsOf));
    const labelsOf = (list) => new Set(list.map(({ label }) => label));
    expect(labelsOf(found)).toEqual(labelsOf(samples));
  },
);

test('a child has its parent’s code until it runs another program at the same addresses', async () => {
  const { request, samples } = perfFixture('fp');
  const found = await read(request);
  const programs = samples.map(({ frames }) => basename(frames.at(-1)!.file));
  expect(new Set(programs)).toContain('second');
  expect(found.map(({ frames }) => frames.at(-1).module)).toEqual(programs);
  const inChild = found.filter((sample) => functionsOf(sample).includes('in_child'));
  expect(new Set(inChild.map(({ label }) => label))).toEqual(new Set(['load']));
});

test('a stack says when it is deeper than the copy, or was not recorded', async () => {
  const found = await read(perfFixture('dwarf').request);
  const depthOf = (sample) => functionsOf(sample).filter((name) => name === 'recurse').length;
  const endsAt = (wanted) => new Set(found.filter((sample) => wanted(depthOf(sample))).map(({ end }) => end));
  expect(endsAt((depth) => depth === 4)).toEqual(new Set(['complete']));
  expect(endsAt((depth) => depth > 4)).toEqual(new Set(['truncated']));
  const flat = await read(perfFixture('flat').request);
  expect(new Set(flat.map(({ end }) => end))).toEqual(new Set(['not-recorded']));
});

test('a chain of inlined Java methods in a perf map is a frame for each', async () => {
  const { request, perfMap, write } = perfFixture('dwarf');
  write(basename(perfMap), '10000000 8 LShop;::order->LShop;::price\n');
  const trace = await analysed(request);
  const frames = trace
    .samples(ALL)
    .rows.flatMap(({ stack }) => [...trace.stackColumns(stack).frame].map(trace.frame));
  expect(frames.slice(frames.findIndex(({ name }) => name.includes('Shop'))).slice(0, 3)).toMatchObject([
    { name: 'LShop;::price', inlined: true },
    { name: 'LShop;::order', inlined: false },
    { name: 'in_generated_code' },
  ]);
});

/** A recording through a pipe, of hardware events. Each sample is an event's number, a period and a call chain. */
function madeRecording(configs: bigint[], isLbr: boolean, samples: [number, bigint, bigint[]][]): Buffer {
  const record = (type: bigint, words: bigint[]) => [
    type | (2n << 32n) | (BigInt(8 + words.length * 8) << 48n),
    ...words,
  ];
  // The id, address, thread, period and call chain, and perhaps branches.
  const fields = 0x10123n | (isLbr ? 0x800n : 0n);
  const attrs = configs.map((config, at) =>
    record(64n, [
      112n << 32n,
      config,
      1n,
      fields,
      0n,
      0n,
      0n,
      0n,
      0n,
      isLbr ? 0x801n : 0n,
      0n,
      0n,
      0n,
      0n,
      BigInt(at + 1),
    ]),
  );
  const records = samples.map(([event, period, chain]) =>
    record(9n, [
      ...[BigInt(event + 1), chain[0], 7n | (7n << 32n), period, BigInt(chain.length + 1), -512n, ...chain],
      ...(isLbr ? [1n, 0x2000n, 0x1000n, 0n] : []),
    ]),
  );
  return Buffer.concat([
    Buffer.from('PERFILE2'),
    Buffer.from(BigUint64Array.from([16n, ...attrs.flat(), ...records.flat()]).buffer),
  ]);
}

test('a stack whose callers are in LBR records says so, and blames no frame pointers', async () => {
  const { write } = perfFixture('flat');
  const reasonOf = async (isLbr: boolean) =>
    (await read({ file: write(`lbr-${isLbr}`, madeRecording([0n], isLbr, [[0, 1n, [0x1004n]]])) }))[0]
      .cutReason;
  expect(await reasonOf(true)).toMatch(/^its callers are in LBR records/);
  expect(await reasonOf(false)).toMatch(/frame pointers/);
});

test('cycles on two kinds of core open on the busier', async () => {
  const data = madeRecording([10n << 32n, 4n << 32n], false, [
    [0, 1n, [0x1004n]],
    [1, 99n, [0x1008n]],
  ]);
  const trace = await analysed({ file: perfFixture('flat').write('hybrid', data) });
  expect(trace.profiles()).toMatchObject([
    { name: 'cpu_4/cycles/', total: 99 },
    { name: 'cpu_10/cycles/', total: 1 },
  ]);
});

test('what is missing is named, and used once it is there', async () => {
  const { request, folder, perfMap } = perfFixture('dwarf');
  expect(messagesOf(await analysed(request))).toEqual([]);
  for (const file of [perfMap, join(folder, 'kallsyms'), join(folder, 'second')]) rmSync(file);
  expect(messagesOf(await analysed(request))).toEqual([
    expect.stringContaining('second'),
    expect.stringContaining('kallsyms'),
    expect.stringContaining(basename(perfMap)),
  ]);
});

test.each([
  ['CRLF and blank lines', (plain: string) => Buffer.from(`\r\n${plain.replaceAll('\n', '\r\n')}\r\n`)],
  ['a byte order mark', (plain: string) => Buffer.from(`\ufeff${plain}`)],
  ['UTF-16', (plain: string) => Buffer.from(`\ufeff${plain}`, 'utf16le')],
])('a perf map with %s gives the same names', async (_, encode) => {
  const { request, samples, perfMap, write } = perfFixture('fp');
  write(basename(perfMap), encode('10000000 8 generated function\n'));
  expect((await read(request)).map(functionsOf)).toEqual(samples.map(symbolsOf));
});

test.each(['fp', 'dwarf', 'packed', 'piped'])(
  '%s, cut short, gives its first samples and a warning',
  async (name) => {
    const { request, samples, data, write } = perfFixture(name);
    const [start, size] =
      name === 'piped' ? [0, data.length] : [data.readUInt32LE(40), data.readUInt32LE(48)];
    const cut = data.subarray(0, start + size - 201);
    const trace = await analysed({ ...request, file: write('cut', cut) });
    expect(messagesOf(trace)).toContainEqual(expect.stringContaining('cut short'));
    const known = new Set(samples.map(({ frames }) => frames[0].symbol));
    const found = samplesOf(trace);
    expect(found.length).toBeGreaterThan(0);
    for (const { frames } of found) expect(known).toContain(frames[0].function);
  },
);

test.each(['group', 'dwarf', 'packed2'])('%s, damaged, gives a result or an InputError', async (name) => {
  const { request, data, write } = perfFixture(name);
  const place = fc.oneof(fc.nat(1200), fc.nat(data.length - 1));
  const format = {
    ...perfData,
    open: (input) => perfData.open({ ...input, cachedOnDisk: (_, create) => create() }),
  };
  expect(await readsOrRefuses(format, data, place, request, write, 60)).toEqual(
    new Set(['read', 'InputError']),
  );
});

test('stacks lists samples in JSON, and distinct stacks as text', () => {
  const { request, samples, folder } = perfFixture('fp');
  const call = ['stacks', request.file, '--sysroot', folder, '--debug-dir', folder];
  const { threads } = json(...call);
  expect(threads.map(({ kind, id }) => [kind, id])).toEqual(samples.map(({ id }) => ['sample', id]));
  const worker = text(...call, '--thread', 'worker');
  expect(worker).toMatch(/in_thread +load\.c:\d+/);
  expect(worker).not.toContain('recurse');
});
