import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { DexFile } from '../../../../main/runtimes/art/dex.ts';
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import { coreFixture, unpacked } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { readsOrRefuses } from '../../formats/process/damage.ts';
import { importers } from '../../formats/importers.ts';

const elfCore = importers['elf-core'];

/** In the dex file's order. */
const METHODS = ['count', 'größe計', 'main', 'print', 'run'];

/** Without the lambdas that join the calls up. */
const shown = (trace, thread: number) =>
  trace
    .frames({ ...ALL, thread })
    .rows.filter(({ name }) => !name.includes('lambda'))
    .map(({ name, location }) => (location ? `${name} ${location.file}:${location.line}` : name));

// The lines are those of Till.smali at the positions that art.cpp gives.
test.each([11, 14, 15])(
  'with the structures of release %i, Java frames come where they were interpreted',
  async (release) => {
    const trace = await analysed(coreFixture(`shadow/art-${release}`).request);
    const java = (name: string, place?: string) => [
      `Till.${name}${place ? ` com/example/shop/${place}` : ''}`,
      'interpret',
    ];
    expect(shown(trace, 0)).toEqual([
      'fault',
      ...java('größe計', 'Inlined.kt:7'),
      ...java('run', 'Till.java:51'),
      'invoke',
      'native_print',
      ...java('print'),
      ...java('count', 'Till.java:23'),
      ...java('count', 'Till.java:20'),
      ...java('main', 'Till.java:11'),
      'invoke',
      'first_thread',
      '_start',
    ]);
    expect(shown(trace, 1).slice(0, 3)).toEqual(['wait', ...java('run', 'Till.java:50')]);
    expect(trace.threads(ALL).rows.map(({ cutReason }) => cutReason)).toEqual([
      null,
      expect.stringContaining('compiled or nterp'),
    ]);
    expect(trace.info().warnings).toEqual([]);
  },
);

test('without the dex file, frames keep their places and a warning says why they have no names', async () => {
  const { request, exe, write } = coreFixture('shadow/art-14');
  exe.write('cdex', exe.indexOf('dex\n'));
  const trace = await analysed({ ...request, exe: write('other', exe) });
  expect(shown(trace, 0).filter((name) => name.startsWith('Java method 0x'))).toHaveLength(6);
  expect(trace.info().warnings).toMatchObject([{ message: expect.stringContaining('coredump_filter') }]);
});

test('damaged structures give a result or an InputError', async () => {
  const { request, core, write } = coreFixture('shadow/art-11');
  const inUse = [...core.keys()].filter((at) => at > core.lastIndexOf('LINUX') + 4096 && core[at] !== 0);
  const outcomes = await readsOrRefuses(elfCore, core, fc.constantFrom(...inUse), request, write);
  expect([...outcomes].filter((outcome) => outcome !== 'InputError')).toEqual(['read']);
});

test('every position of every method has the line that dexdump gives', () => {
  const dex = new DexFile(new BufferSource(unpacked('shadow/classes.dex')));
  const blocks = unpacked('shadow/dexdump.txt')
    .toString()
    .split(/name +: /);
  const compared = METHODS.flatMap((method, index) => {
    const block = blocks.find((text) => text.startsWith(`'${method}'`))!;
    const rows = [...block.matchAll(/(0x\w+) line=(\d+)/g)].map((row) => row.slice(1).map(Number));
    const units = Number(/insns size +: (\d+)/.exec(block)?.[1] ?? 0);
    expect(dex.codeOf(index)?.units ?? 0).toBe(units);
    return Array.from({ length: units }, (_, position) =>
      expect(dex.placeOf(index, position)).toMatchObject({
        className: 'com.example.shop.Till',
        method,
        line: rows.findLast(([start]) => start <= position)![1],
      }),
    );
  });
  expect(compared).toHaveLength(26);
});

test('a damaged dex file gives a place or an InputError', async () => {
  const sound = unpacked('shadow/classes.dex');
  await fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255))),
      fc.nat(5),
      fc.nat(11),
      (changes, method, position) => {
        const bytes = Buffer.from(sound);
        for (const [at, value] of changes) bytes[at] = value;
        const place = unlessDamaged(() => new DexFile(new BufferSource(bytes)).placeOf(method, position));
        expect(place === null || place.method.isWellFormed()).toBe(true);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
