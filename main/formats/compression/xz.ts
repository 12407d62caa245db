import { createDecompressStream } from '@napi-rs/lzma/xz';
import type { PackedFile } from './packed-file.ts';
import { pump } from './pump.ts';
import type { SparseFile } from './sparse-file.ts';

export function decode(input: PackedFile, output: SparseFile): Promise<void> {
  return pump(input.rest(), createDecompressStream(), output);
}
