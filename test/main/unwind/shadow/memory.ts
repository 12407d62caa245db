import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { Memory } from '../../../../main/target/memory.ts';

export const memoryOf = (pieces: [start: number, bytes: Buffer][]) =>
  new Memory(
    pieces.map(([start, bytes]) => ({
      start,
      end: start + bytes.length,
      source: new BufferSource(bytes),
      offset: 0,
    })),
  );

export const wordsOf = (...words: (number | bigint)[]) =>
  Buffer.from(BigUint64Array.from(words, (word) => BigInt(word)).buffer);
