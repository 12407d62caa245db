// The LZ4 frame format. The libraries for it take whole files, or leave gigabytes of blocks to the collector.
import { setImmediate as nextTurn } from 'node:timers/promises';
import xxhash, { type XXHashAPI } from 'xxhash-wasm';
import { LZ4_MAGIC, findFrame } from './frames.ts';
import { decodeBlock } from './lz4-block.ts';
import type { PackedFile } from './packed-file.ts';
import type { SparseFile } from './sparse-file.ts';

const VERSION_MASK = 0xc0;
const VERSION_1 = 0x40;
const INDEPENDENT_BLOCKS = 0x20;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const HAS_CONTENT_CHECKSUM = 0x04;
const HAS_DICTIONARY_ID = 0x01;
const STORED_BLOCK = 0x80000000;
/** How far back a linked block can refer. */
const HISTORY_BYTES = 1 << 16;

interface FrameHeader {
  flags: number;
  maxBlockBytes: number;
  contentBytes: number | null;
}

export async function decode(input: PackedFile, output: SparseFile): Promise<void> {
  const hashes = await xxhash();
  while (findFrame(input, LZ4_MAGIC)) await decodeFrame(input, output, hashes);
}

function readHeader(input: PackedFile, hashes: XXHashAPI): FrameHeader {
  input.skip(4);
  const flags = input.peek(1)[0];
  const header = input.take(2 + (flags & HAS_CONTENT_SIZE ? 8 : 0) + (flags & HAS_DICTIONARY_ID ? 4 : 0));
  check(input.take(1)[0] === ((hashes.h32Raw(header) >>> 8) & 0xff), 'wrong header checksum');
  check((flags & VERSION_MASK) === VERSION_1, 'unknown frame version');
  return {
    flags,
    maxBlockBytes: 1 << (8 + 2 * ((header[1] >> 4) & 7)),
    contentBytes: flags & HAS_CONTENT_SIZE ? Number(header.readBigUInt64LE(2)) : null,
  };
}

async function decodeFrame(input: PackedFile, output: SparseFile, hashes: XXHashAPI): Promise<void> {
  const { flags, maxBlockBytes, contentBytes } = readHeader(input, hashes);
  output.expect(contentBytes ?? 0);
  const start = output.size;
  const contentHash = hashes.create32();
  const word = (): number => input.take(4).readUInt32LE();

  const window = Buffer.allocUnsafe(HISTORY_BYTES + maxBlockBytes);
  let history = 0;
  for (let block = word(); block !== 0; block = word()) {
    const length = block & ~STORED_BLOCK;
    check(length <= maxBlockBytes, 'a block is too long');
    const packed = input.take(length);
    if (flags & HAS_BLOCK_CHECKSUMS) check(word() === hashes.h32Raw(packed), 'wrong block checksum');
    const end =
      block & STORED_BLOCK ? history + packed.copy(window, history) : decodeBlock(packed, window, history);
    const bytes = window.subarray(history, end);
    if (flags & HAS_CONTENT_CHECKSUM) contentHash.update(bytes);
    output.append(bytes);
    if (!(flags & INDEPENDENT_BLOCKS))
      history = window.copy(window, 0, Math.max(0, end - HISTORY_BYTES), end);
    // Lets progress be reported.
    await nextTurn();
  }

  if (flags & HAS_CONTENT_CHECKSUM) check(word() === contentHash.digest(), 'wrong checksum');
  check(contentBytes === null || contentBytes === output.size - start, 'wrong length');
}

function check(holds: boolean, fault: string): void {
  if (!holds) throw new Error(fault);
}
