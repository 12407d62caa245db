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
    open: (input) => perfData.open({ ...input, remembered: (_, create) => create() }),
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
