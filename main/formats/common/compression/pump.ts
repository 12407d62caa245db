import { type Duplex, Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SparseFile } from './sparse-file.ts';

/** How much a decoder should produce at a time. With Node's 16 kB, changing threads costs more than decoding. */
export const CHUNK_BYTES = 1 << 20;

/** Runs packed bytes through a decoding stream into the file, with only a few chunks in memory. */
export async function pump(packed: Iterable<Buffer>, decoder: Duplex, output: SparseFile): Promise<void> {
  const writer = new Writable({
    highWaterMark: 4 * CHUNK_BYTES,
    write(bytes: Buffer, _encoding, done): void {
      // Waiting a turn lets the decoder's thread start on the next chunk while this one is written.
      nextTurn()
        .then(() => {
          // If the decoder failed meanwhile, the file is closed.
          if (!writer.destroyed) output.append(bytes);
        })
        .then(() => done(), done);
    },
  });
  await pipeline(Readable.from(packed, { highWaterMark: 1 }), decoder, writer);
}
