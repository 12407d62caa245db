// What zstd and lz4 have in common: a file is a row of frames, some of which hold only metadata.
import type { PackedFile } from './packed-file.ts';

export const ZSTD_MAGIC = 0xfd2fb528;
export const LZ4_MAGIC = 0x184d2204;
export const SKIPPABLE_HEADER_BYTES = 8;

export function isSkippable(magic: number): boolean {
  return magic >>> 4 === 0x184d2a5;
}

/** Moves to the start of the next frame that holds data. False at the end of the file. */
export function findFrame(input: PackedFile, magic: number): boolean {
  while (input.remaining > 0) {
    const found = input.peek(4).readUInt32LE();
    if (found === magic) return true;
    if (!isSkippable(found)) throw new Error('no frame where one should start');
    input.skip(input.take(SKIPPABLE_HEADER_BYTES).readUInt32LE(4));
  }
  return false;
}
