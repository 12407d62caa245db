// node:zlib stops after one frame and takes a cut one for whole, so the frames are walked here (RFC 8878).
import { constants, createZstdDecompress } from 'node:zlib';
import { formatBytes } from '../../../../shared/text/format.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { ZSTD_MAGIC, findFrame } from './frames.ts';
import type { PackedFile } from './packed-file.ts';
import { CHUNK_BYTES, pump } from './pump.ts';
import type { SparseFile } from './sparse-file.ts';

/** The most that `zstd --long` can ask for. Only a frame that uses such a window takes the memory. */
const MAX_WINDOW_LOG = 31;
/** Electron's allocator ends the process rather than hand out 2 GiB in one piece. */
const MAX_WINDOW_BYTES = process.versions.electron ? 1.9 * 2 ** 30 : 2 ** MAX_WINDOW_LOG;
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
  yield readHeader(input, descriptor, output);
  for (let last = false; !last;) {
    const block = input.peek(3).readUIntLE(0, 3);
    last = (block & 1) === 1;
    yield input.take(3 + (((block >> 1) & 3) === RUN_LENGTH_BLOCK ? 1 : block >> 3));
  }
  if (descriptor & HAS_CHECKSUM) yield input.take(4);
}

function readHeader(input: PackedFile, descriptor: number, output: SparseFile): Buffer {
  const windowField = descriptor & SINGLE_SEGMENT ? 0 : 1;
  const dictionaryField = [0, 1, 2, 4][descriptor & 3];
  const sizeField = [1 - windowField, 2, 4, 8][descriptor >> 6];
  const header = input.take(5 + windowField + dictionaryField + sizeField);

  // Near enough for the limits: a two-byte field leaves out 256.
  const contentBytes = header
    .subarray(header.length - sizeField)
    .reduceRight((sum, byte) => sum * 256 + byte, 0);
  output.expect(contentBytes);
  const windowBytes = windowField ? 2 ** (10 + (header[5] >> 3)) * (1 + (header[5] & 7) / 8) : contentBytes;
  if (windowBytes > MAX_WINDOW_BYTES) {
    throw new InputError(
      `its zstd window of ${formatBytes(windowBytes)} is too large to unpack here. Run "zstd -d --long=31" on it and open the result.`,
    );
  }
  return header;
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
