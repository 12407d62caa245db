// node:zlib stops after one frame and takes a cut one for whole, so the frames are walked here (RFC 8878).
import { constants, createZstdDecompress } from 'node:zlib';
import { ZSTD_MAGIC, findFrame } from './frames.ts';
import type { PackedFile } from './packed-file.ts';
import { CHUNK_BYTES, pump } from './pump.ts';
import type { SparseFile } from './sparse-file.ts';

/** The most that `zstd --long` can ask for. Only a frame that uses such a window takes the memory. */
const MAX_WINDOW_LOG = 31;
const SINGLE_SEGMENT = 0x20;
const HAS_CHECKSUM = 0x04;
const RUN_LENGTH_BLOCK = 1;

export async function decode(input: PackedFile, output: SparseFile): Promise<void> {
  while (findFrame(input, ZSTD_MAGIC)) {
    const decoder = createZstdDecompress({
      chunkSize: CHUNK_BYTES,
      params: { [constants.ZSTD_d_windowLogMax]: MAX_WINDOW_LOG },
    });
    await pump(batched(frameParts(input, output)), decoder, output);
  }
}

/** The header, blocks and checksum of one frame. */
function* frameParts(input: PackedFile, output: SparseFile): Generator<Buffer> {
  const descriptor = input.peek(5)[4];
  const windowBytes = descriptor & SINGLE_SEGMENT ? 0 : 1;
  const dictionaryIdBytes = [0, 1, 2, 4][descriptor & 3];
  const contentSizeBytes = [1 - windowBytes, 2, 4, 8][descriptor >> 6];
  const header = input.take(5 + windowBytes + dictionaryIdBytes + contentSizeBytes);
  if (contentSizeBytes === 8) output.expect(Number(header.readBigUInt64LE(header.length - 8)));
  yield header;

  for (let last = false; !last;) {
    const block = input.peek(3).readUIntLE(0, 3);
    last = (block & 1) === 1;
    yield input.take(3 + (((block >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : block >> 3));
  }
  if (descriptor & HAS_CHECKSUM) yield input.take(4);
}

/** Blocks are too small to be worth a trip to the decoder's thread each. */
function* batched(parts: Iterable<Buffer>): Generator<Buffer> {
  let batch: Buffer[] = [];
  let bytes = 0;
  for (const part of parts) {
    if (bytes >= CHUNK_BYTES / 2 || batch.length >= 1024) {
      yield Buffer.concat(batch);
      batch = [];
      bytes = 0;
    }
    batch.push(part);
    bytes += part.length;
  }
  yield Buffer.concat(batch);
}
