import fs from 'node:fs';
import path from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecords } from '../../../../main/formats/ghc-debug/records.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { importers } from '../importers.ts';

const ghcDebug = importers['ghc-debug'];

function fixture(name) {
  const folder = path.join(import.meta.dirname, '../../../fixtures/ghc-debug', name);
  const [expected] = JSON.parse(fs.readFileSync(path.join(folder, 'expected.json'), 'utf8')).snapshots;
  return { ...expected, bytes: zstdDecompressSync(fs.readFileSync(path.join(folder, expected.file))) };
}

function read(bytes) {
  const snapshot = ghcDebug.open({ file: new BufferSource(bytes) } as never);
  return { threads: snapshot.readThreads().threads, heap: snapshot.readHeap!(() => {}) };
}

const count = (heap, type) =>
  heap.site.filter((site) => heap.sites[site].typeFullName === type && heap.sites[site].counted).length;

function changed(bytes, change) {
  const copy = Buffer.from(bytes);
  change(copy);
  return copy;
}

const blocked = fixture('blocked-threads');
const profiled = fixture('stm-cache-profiled');
const versionRequest = blocked.bytes.indexOf(Buffer.from('00000004000000010000038e', 'hex'));

test('follows older stack chunks, and says what it inferred', () => {
  const { heap, threads } = read(blocked.bytes);
  const { crumbs, stackChunks } = blocked.derived.followingUnderflowFrames;
  expect([count(heap, 'main:Main.Crumb'), count(heap, 'STACK')]).toEqual([crumbs, stackChunks]);
  expect(threads.map(({ id, label, state, end }) => [Number(id), label, state, end])).toEqual(
    blocked.ghcDebug.threads.map(({ id, label, whyBlocked }) => [id, label, whyBlocked, 'complete']),
  );
  expect(heap.warnings).toEqual([{ message: expect.stringContaining('deep in a stack') }]);
});

test('reads a profiled build, and names retainers by cost centre', () => {
  const { heap } = read(profiled.bytes);
  expect(count(heap, 'main:Main.Visitor')).toBe(profiled.ghcDebug.census['main:Main:Visitor'][0]);
  // The MVar of `stdout` is made by a CAF of that module.
  expect(heap.sites.some(({ retainer }) => retainer === 'GHC.IO.Handle.FD.CAF')).toBe(true);
  // `main` makes the cache, and `login` a TVar for each visitor.
  const ofTVars = heap.sites
    .filter(({ typeFullName }) => typeFullName === 'TVAR')
    .map(({ retainer }) => retainer);
  expect(ofTVars.sort()).toEqual([expect.stringMatching(/^Main\.login,.*Main\.main$/), 'Main.main']);
  expect(heap.isComplete).toBe(true);
});

test('reads the shorter version record of ghc-debug 0.5', () => {
  const ways = versionRequest + 16;
  const older = Buffer.concat([blocked.bytes.subarray(0, ways), blocked.bytes.subarray(ways + 2)]);
  expect(count(read(older).heap, 'main:Main.Job')).toBe(blocked.ghcDebug.census['main:Main:Job'][0]);
});

test('takes nothing else for a snapshot', async () => {
  expect([blocked, profiled].map(({ bytes }) => ghcDebug.recognises(bytes))).toEqual([true, true]);
  expect(ghcDebug.recognises(Buffer.alloc(4096))).toBe(false);
  await fc.assert(
    fc.property(
      fc.uint8Array({ maxLength: 64, size: 'max' }),
      (bytes) => !ghcDebug.recognises(Buffer.from(bytes)),
    ),
    { seed: 1 },
  );
});

test.each([
  ['format 1', 0, 1],
  ['unknown command 40', versionRequest + 4, 40],
  ['GHC 8.10', versionRequest + 8, 810],
])('refuses %s by name', (name, offset, value) => {
  expect(() => read(changed(blocked.bytes, (bytes) => bytes.writeUInt32BE(value, offset)))).toThrow(name);
});

test('refuses a file that is cut short', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 20, max: blocked.bytes.length - 1 }), (length) => {
      expect(() => read(blocked.bytes.subarray(0, length))).toThrow('cut short');
    }),
    { seed: 2, numRuns: 30 },
  );
});

test('damage gives a result or an InputError', { timeout: 60_000 }, async () => {
  const { blocks, staticClosures, infoTables, frameBitmaps, roots } = readRecords(
    new BufferSource(blocked.bytes),
  );
  const offsetOf = (address) =>
    blocks
      .filter(({ start, end }) => start <= address && address < end)
      .map(({ start, offset }) => offset + address - start);
  // Most of the file is free space, so aim at what is read.
  const targets = [
    [...staticClosures, ...infoTables.values()].map(({ offset }) => offset),
    [...frameBitmaps.keys(), ...roots!].flatMap(offsetOf),
  ];
  const edits = targets.map((offsets) =>
    fc.array(fc.tuple(fc.constantFrom(...offsets), fc.nat(63), fc.nat(255)), { minLength: 1, maxLength: 8 }),
  );
  await fc.assert(
    fc.property(fc.oneof(...edits), (chosen) => {
      const damaged = changed(blocked.bytes, (bytes) =>
        chosen.forEach(([offset, beyond, value]) => (bytes[offset + beyond] = value)),
      );
      try {
        read(damaged);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 3, numRuns: 80 },
  );
});
