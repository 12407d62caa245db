// The runtime keeps one static closure for each small Int and Char, in two arrays. A snapshot has only those
// that ghc-debug met, but any two of them give away the whole array.
import { WORD } from '../../runtimes/ghc/layout.ts';
import { Memory, type Region } from '../../target/memory.ts';
import type { Records } from './commands.ts';

const ARRAYS = [
  { constructor: ':GHC.Types.I#', first: -16, count: 272 },
  { constructor: ':GHC.Types.C#', first: 0, count: 256 },
];

export function smallValues(records: Records, headerBytes: number): Region[] {
  const statics = new Memory(records.staticClosures);
  const size = headerBytes + WORD;
  const regions = ARRAYS.flatMap(({ constructor, first, count }): Region[] => {
    const arrayStart = (address: number): number =>
      address - (statics.i32(address + headerBytes) - first) * size;
    const boxes = records.staticClosures
      .map(({ start }) => start)
      .filter((address) => records.constructorNames.get(statics.word(address))?.endsWith(constructor));
    const members = [...Map.groupBy(boxes, arrayStart).values()].sort((a, b) => b.length - a.length).at(0);
    if (!members || members.length < 2) return [];
    const start = arrayStart(members[0]);
    const end = start + count * size;
    // A program's own constants can agree by chance, but then other closures lie among them.
    const inside = records.staticClosures.filter((closure) => closure.start >= start && closure.start < end);
    if (start < 0 || inside.length !== members.length) return [];

    const bytes = Buffer.alloc(count * size);
    for (let index = 0; index < count; index++) {
      bytes.set(statics.bytes(members[0], headerBytes), index * size);
      bytes.writeBigInt64LE(BigInt(first + index), index * size + headerBytes);
    }
    const readInto = (target: Uint8Array, offset: number): void =>
      target.set(bytes.subarray(offset, offset + target.length));
    return [{ start, end, source: { size: bytes.length, readInto }, offset: 0 }];
  });
  statics.dropCache();
  return regions;
}
