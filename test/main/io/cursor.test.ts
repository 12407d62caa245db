import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferSource, sliceOf } from '../../../main/io/byte-sources.ts';
import { Cursor } from '../../../main/io/cursor.ts';
import { InputError } from '../../../shared/input/problems.ts';

const paged = (bytes, position = 0) =>
  new Cursor(sliceOf(new BufferSource(bytes), 0, bytes.length), position);

function paddedLeb(value) {
  return Buffer.from(
    Array.from(
      { length: 10 },
      (_, at) => Number((BigInt(value) >> BigInt(7 * at)) & 127n) | (at < 9 ? 128 : 0),
    ),
  );
}

test('values are read across the edge of a page', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: 8150, max: 8200 }),
      fc.maxSafeInteger(),
      fc.stringMatching(/^[a-zé]*$/),
      (start, number, text) => {
        const word = Buffer.alloc(8);
        word.writeBigInt64LE(BigInt(number));
        const parts = [
          Buffer.alloc(start),
          word,
          paddedLeb(number),
          paddedLeb(Math.abs(number)),
          Buffer.from(`${text}\0`),
        ];
        const cursor = paged(Buffer.concat(parts), start);
        expect([cursor.i64(), cursor.sleb(), cursor.uleb(), cursor.string()]).toEqual([
          number,
          number,
          Math.abs(number),
          text,
        ]);
        expect(cursor.atEnd).toBe(true);
      },
    ),
    { seed: 1 },
  );
});

test('a value without an end is bad input', () => {
  for (const read of ['uleb', 'sleb', 'string'])
    expect(() => paged(Buffer.alloc(64, 0x80))[read]()).toThrow(InputError);
  expect(() => paged(Buffer.alloc(3)).u32()).toThrow(InputError);
});
