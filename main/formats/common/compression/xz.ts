import { Duplex } from 'node:stream';
import { loadLzma } from '../../../io/lzma.ts';
import type { PackedFile } from './packed-file.ts';
import { pump } from './pump.ts';
import type { SparseFile } from './sparse-file.ts';

export function decode(input: PackedFile, output: SparseFile): Promise<void> {
  const { xz } = loadLzma();
  const decoder = Duplex.from(async function* (packed: AsyncIterable<Buffer>) {
    yield* xz.decompressStream(ReadableStream.from(packed));
  });
  return pump(input.rest(), decoder, output);
}
