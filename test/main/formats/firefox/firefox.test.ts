import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { perfFixture } from '../../../fixtures/perf.ts';
import { unpacked } from '../../../fixtures/unpacked.ts';
import { read as readProfile, SEEDED, sumBy } from '../profile/reading.ts';
import { importers } from '../importers.ts';

const SAMPLY = unpacked('perf/dwarf.samply.json');

const read = (content: unknown, request: object = { file: '/nowhere/profile.json' }) =>
  readProfile(content, { request, cachedOnDisk: (_: string, create: () => unknown) => create() });

/** Each stack is outermost first. */
function tablesOf(stacks: string[][]) {
  const strings = [...new Set(stacks.flat())];
  const [prefix, frame]: (number | null)[][] = [[], []];
  const stack = stacks.map((names) =>
    names.reduce<number | null>(
      (outer, name) => (prefix.push(outer), frame.push(strings.indexOf(name)) - 1),
      null,
    ),
  );
  return { strings, indexes: [...strings.keys()], prefix, frame, stack, time: [...stacks.keys()] };
}

function gecko(stacks: string[][], more: object = {}) {
  const { strings, indexes, prefix, frame, stack } = tablesOf(stacks);
  const thread = {
    name: 'GeckoMain',
    samples: { schema: { time: 0, stack: 1 }, data: stack.map((row, time) => [time, row]) },
    stackTable: { schema: { prefix: 0, frame: 1 }, data: frame.map((own, row) => [prefix[row], own]) },
    frameTable: { schema: { location: 0, line: 1 }, data: indexes.map((at) => [at]) },
    stringTable: strings,
  };
  return { meta: { version: 32, stackwalk: 1, startTime: 0 }, threads: [thread], ...more };
}

/** As the format's changelog has it. */
function processed(stacks: string[][], version: number, samples: object = {}) {
  const { strings, indexes, prefix, frame, stack, time } = tablesOf(stacks);
  const prefixOffset = prefix.map((outer, row) => (outer === null ? 0 : row - outer));
  const tables = {
    stackTable: { frame, ...(version >= 66 ? { prefixOffset } : { prefix }) },
    frameTable: { func: indexes },
    funcTable: { name: indexes },
  };
  const times = version >= 50 ? { timeDeltas: time.map((at) => Math.min(at, 1)) } : { time };
  const own = { ...(version < 56 && { stringArray: strings }), ...(version < 60 && tables) };
  return {
    meta: { preprocessedProfileVersion: version },
    threads: [{ name: 'main', samples: { stack, ...times, ...samples }, ...own }],
    shared: { ...(version >= 56 && { stringArray: strings }), ...(version >= 60 && tables) },
  };
}

it('reads the same stacks and times from every version', async () => {
  const stacks = fc.array(fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 5 }), { minLength: 1 });
  const property = fc.property(stacks, fc.constantFrom(0, 24, 49, 55, 58, 60, 66, 70), (all, version) => {
    const { format, rows, warnings } = read(version === 0 ? gecko(all) : processed(all, version));
    expect({ format, warnings }).toEqual({ format: 'firefox', warnings: [] });
    expect(rows.map(({ stack, time, weight }) => [stack, time, weight])).toEqual(
      all.map((names, at) => [names.join(';'), at * 1e6, 1]),
    );
  });
  await fc.assert(property, SEEDED);
});

it('weighs samples in the file’s unit, and leaves out negative ones with a warning', () => {
  const samples = { weight: [2, 0.5, -1], weightType: 'tracing-ms' };
  const { byStack, profiles, warnings } = read(processed([['a'], ['b'], ['c']], 70, samples));
  expect(byStack).toEqual({ a: 2e6, b: 5e5 });
  expect(profiles).toMatchObject([{ unit: 'nanoseconds' }]);
  expect(warnings).toEqual([expect.stringMatching(/1 negative weight/)]);
});

it('takes Gecko’s frames apart, and keeps a page’s data out of exports', () => {
  const frames = [
    'nsThread::Run (in libxul.so) + 12',
    'Reflow file:///home/ada/payslip.html',
    'https://example.org/ada onload',
    'https://example.org/app.js?user=ada:1:1',
    'render (resource://loader.js -> https://example.org/app.js:12:7)[3]',
    '0x5010',
  ];
  const libs = [{ name: 'libgone.so', start: 0x5000, end: 0x6000, offset: 0x1000 }];
  const { rows, warnings } = read(gecko([frames], { libs }));
  expect(rows[0].frames.toReversed()).toMatchObject([
    { name: 'nsThread::Run', module: 'libxul.so' },
    { redactedName: 'Reflow …' },
    { redactedName: '(URL)' },
    { redactedName: '(root scope) (URL)', location: { file: 'https://example.org/app.js' } },
    { name: 'render', location: { file: 'https://example.org/app.js', span: '12:7' } },
    { name: 'libgone.so+0x1010' },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/libgone.so have addresses and no names/)]);
});

it('puts Gecko’s processes on one clock, also those that old versions quote', () => {
  const child = (name: string, startTime: number) => gecko([[name]], { meta: { startTime } });
  const parent = gecko([['parent']], { processes: [child('tab', 5)] });
  const profile = { ...parent, threads: [...parent.threads, JSON.stringify(child('quoted', 2))] };
  const { rows } = read({ label: '', profile });
  expect(rows.map(({ leaf, time }) => [leaf, time])).toEqual([
    ['parent', 0],
    ['quoted', 2e6],
    ['tab', 5e6],
  ]);
});

it('reads the whole threads of a file that is cut short, and refuses a loop', () => {
  const profile = gecko([['a']]);
  const text = JSON.stringify({ ...profile, threads: [...profile.threads, ...profile.threads] });
  expect(read(text.slice(0, -30))).toMatchObject({
    byStack: { a: 1 },
    warnings: [expect.stringMatching(/cut short/)],
  });
  profile.threads[0].stackTable.data[0][0] = 0;
  expect(() => read(profile)).toThrow(/damaged/);
});

describe('what samply saves', () => {
  const inPrograms = (frames: { name: string; module: string | null; inlined: boolean }[]) =>
    frames.flatMap(({ name, module, inlined }) =>
      /^(load|second)$/.test(module ?? '') && !inlined ? name : [],
    );

  it('has the functions that perf script finds in the same recording', () => {
    const { request, samples } = perfFixture('dwarf');
    const { rows, warnings } = read(SAMPLY, request);
    const theirs = samples.map(
      ({ frames }) => frames.find(({ file }) => /(load|second)$/.test(file))?.symbol ?? '',
    );
    const sampled = rows.filter(({ profile }) => profile === 'Samples');
    expect(sumBy(sampled, ({ frames }) => inPrograms(frames)[0] ?? '')).toEqual(
      sumBy(
        theirs,
        (name) => name,
        () => 1,
      ),
    );
    expect(sumBy(rows, ({ profile }) => profile)['CPU time']).toBe(samples.length * 1001e3);
    expect(warnings).toEqual([]);
  });

  it('takes no names from another build, and depends on which is found', () => {
    const { request, write } = perfFixture('dwarf');
    const dependencies = () => {
      const input = { file: new BufferSource(SAMPLY), request, cachedOnDisk: (_, create) => create() };
      const snapshot = importers.firefox.open(input as never);
      snapshot.close();
      return snapshot.dependencies;
    };
    const before = dependencies();
    write('load', unpacked('perf/second'));
    expect(read(SAMPLY, request).warnings).toEqual([expect.stringMatching(/load \(another build\)/)]);
    expect(dependencies()).not.toEqual(before);
  });

  it('takes names from its side file, and lines only where they are of that address', () => {
    const { request, write, folder } = perfFixture('dwarf');
    rmSync(join(folder, 'load'));
    const frames = [
      { function: 3, file: 2, line: 5 },
      { function: 1, file: 2, line: 9 },
    ];
    const lib = {
      debug_id: 'd6808a24-f0e1-dec9-fad9-1c58a9cfb625',
      symbol_table: [
        { rva: 0x1030, symbol: 0, frames },
        { rva: 0x1060, symbol: 1, frames },
      ],
      known_addresses: [
        [0x105f, 0],
        [0x1057, 0],
        [0x109d, 1],
      ],
    };
    write(
      'out.json.syms.json',
      JSON.stringify({ string_table: ['spin', 'recurse', 'load.c', 'step'], data: [lib] }),
    );
    const { rows } = read(SAMPLY, { ...request, file: join(folder, 'out.json.gz') });
    expect(rows[0].frames.slice(0, 3)).toMatchObject([
      { name: 'spin', location: null },
      { name: 'step', inlined: true, location: { file: 'load.c', line: 5 } },
      { name: 'recurse', inlined: false, location: { line: 9 } },
    ]);
  });
});
