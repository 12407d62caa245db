import { xz } from '@napi-rs/lzma';
import { Duplex } from 'node:stream';
import type { PackedFile } from './packed-file.ts';
import { pump } from './pump.ts';
import type { SparseFile } from './sparse-file.ts';

export function decode(input: PackedFile, output: SparseFile): Promise<void> {
  const decoder = Duplex.from(async function* (packed: AsyncIterable<Buffer>) {
    yield* xz.decompressStream(ReadableStream.from(packed));
  });
  return pump(input.rest(), decoder, output);
}
