import { readFileSync } from 'node:fs';
import { zstdDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { elfOf, program } from '../../fixtures/debuginfo/programs.ts';

test("a Go program's build ID is found in its first page alone", () => {
  const packed = readFileSync(new URL('../../fixtures/debuginfo/go-first-page.zst', import.meta.url));
  // From `readelf -n` of the whole program.
  expect(elfOf(zstdDecompressSync(packed)).buildId()).toBe('8fe596f32a8505af862faa75c2d90bd665e12f04');
});

test('a build ID that no segment of notes covers is found by its section', () => {
  const PT_NOTE = 4;
  const bytes = program('gcc-5');
  const { segments } = elfOf(bytes);
  const id = bytes.indexOf('\x03\0\0\0GNU\0') + 8;
  segments.forEach(({ type }, index) => type === PT_NOTE && bytes.writeUInt32LE(0, 64 + 56 * index));
  expect([...elfOf(bytes).notes()]).toEqual([]);
  expect(elfOf(bytes).buildId()).toBe(bytes.toString('hex', id, id + 20));
});
