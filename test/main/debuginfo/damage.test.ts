import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { answers, elfOf, folderWith, open, program, symbolOf } from '../../fixtures/debuginfo/programs.ts';

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(0, 0x80, 0xff))), {
  minLength: 1,
  maxLength: 8,
});

test.each([
  ['gcc-4', 'gcc-4'],
  ['gcc-64', 'gcc-64'],
  ['clang-5', 'clang-5'],
  ['aarch64', 'aarch64'],
  ['basket', 'basket'],
  ['zlib', 'gcc-5'],
  ['zstd', 'gcc-5'],
  ['minimal', 'gcc-5'],
  ['dwz', 'gcc-5'],
])('damage anywhere in %s still gives a frame for each address', async (name, sameCode) => {
  const original = program(name);
  const folder = folderWith({ 'common.debug': program('common.debug') });
  const sectionTable = Number(original.readBigUInt64LE(40));
  const parts = [
    ...elfOf(original).sections.filter(
      ({ size, fileOffset }) => size > 0 && fileOffset + size <= original.length,
    ),
    { fileOffset: sectionTable, size: original.length - sectionTable },
  ];
  const addresses = [0x1010, ...answers(sameCode).flatMap(({ address }) => (address % 8 ? [] : [address]))];
  await fc.assert(
    fc.property(edits, (changes) => {
      const bytes = Buffer.from(original);
      for (const [part, at, value] of changes) {
        const { fileOffset, size } = parts[part % parts.length];
        bytes[fileOffset + (at % size)] = value;
      }
      const info = open(bytes, { folder });
      return (
        addresses.every((address) => info.framesAt(address).length > 0) && info.describe().notes.length < 20
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ['gcc-5', 0, 'longer than its section'],
  ['zlib', 12, 'over 1 GiB'],
  ['zlib', 24, 'cannot be unpacked'],
  ['zstd', 24, 'cannot be unpacked'],
])('unreadable DWARF in %s leaves the symbols and a note', async (name, offset, reason) => {
  const bytes = program(name);
  bytes.writeUInt32LE(0x7fffffff, elfOf(bytes).section('.debug_info').fileOffset + offset);
  const info = open(bytes);
  await info.unpackAhead();
  expect(info.framesAt(symbolOf('Till_get_info').address)).toMatchObject([
    { function: 'Till_get_info', line: null },
  ]);
  expect(info.describe().notes).toEqual([expect.stringContaining(reason)]);
});
