import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Memory } from '../../../main/target/memory.ts';

const BASE = 0x7f0000000000;
const PAGE = 0x10000;

/** Byte `n` is a function of `n` and the salt. */
function patterned(salt: number) {
  const at = (offset) => (offset * 31 + (offset >> 8) + salt) & 0xff;
  return {
    size: Infinity,
    at,
    readInto: (target, offset) => target.forEach((_, index) => (target[index] = at(offset + index))),
  };
}

test('reads give the topmost layer, and zeros in gaps', async () => {
  const point = fc.integer({ min: PAGE - 200, max: PAGE + 200 }).map((offset) => BASE + offset);
  const layer = (salt) =>
    fc.uniqueArray(point, { minLength: 4, maxLength: 4 }).map((points) => {
      const [a, b, c, d] = points.sort((x, y) => x - y);
      return [
        [c, d],
        [a, b],
      ].map(([start, end]) => ({ start, end, source: patterned(salt), offset: start % 1000 }));
    });
  await fc.assert(
    fc.property(layer(1), layer(2), point, (lower, upper, address) => {
      const memory = new Memory(lower, upper);
      const byteAt = (at) => {
        const region = [...upper, ...lower].find(({ start, end }) => start <= at && at < end);
        return region?.source.at(region.offset + at - region.start);
      };
      const run = [];
      while (byteAt(address + run.length) !== undefined) run.push(byteAt(address + run.length));
      expect([...memory.bytes(address, 1000)]).toEqual(run);
      const aligned = address - (address % 8);
      const word = Buffer.from(Array.from({ length: 8 }, (_, index) => byteAt(aligned + index) ?? 0));
      expect(memory.word(aligned)).toBe(Number(word.readBigUInt64LE()));
      expect([memory.u32(aligned + 4), memory.u16(aligned + 2), memory.u8(aligned + 7)]).toEqual([
        word.readUInt32LE(4),
        word.readUInt16LE(2),
        word[7],
      ]);
    }),
    { seed: 3, numRuns: 150 },
  );
});

test('a scattered walk over more than the first cache reads no page more than twice on average', () => {
  const pages = 3000;
  let reads = 0;
  const readInto = (target, offset) => {
    reads++;
    new DataView(target.buffer, target.byteOffset).setUint32(0, offset / PAGE, true);
  };
  const memory = new Memory([
    { start: BASE, end: BASE + pages * PAGE, source: { size: Infinity, readInto }, offset: 0 },
  ]);
  const visited = Array.from({ length: 20 * pages }, (_, step) => (step * 7919) % pages);
  expect(visited.filter((page) => memory.u32(BASE + page * PAGE) !== page)).toEqual([]);
  expect(reads).toBeLessThanOrEqual(2 * pages);
});
