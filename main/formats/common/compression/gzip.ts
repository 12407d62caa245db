import { createGunzip } from 'node:zlib';
import type { PackedFile } from './packed-file.ts';
import { CHUNK_BYTES, pump } from './pump.ts';
import type { SparseFile } from './sparse-file.ts';

export function decode(input: PackedFile, output: SparseFile): Promise<void> {
  return pump(input.rest(), createGunzip({ chunkSize: CHUNK_BYTES }), output);
}
