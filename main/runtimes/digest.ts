import { createHash } from 'node:crypto';
import type { Digest } from '../models/contents.ts';
import type { Memory } from '../target/memory.ts';

/** A buffer too long to read is judged by this many pieces, from its start to its end. */
const PIECES = 4;

/** As `Contents.bufferDigest` asks, of some bytes of a process. */
export function digestOf(memory: Memory, start: number, bytes: number, maxBytes: number): Digest | null {
  const [count, length] = bytes <= maxBytes ? [1, bytes] : [PIECES, Math.ceil(maxBytes / PIECES)];
  const hash = createHash('sha1');
  let isBlank = true;
  for (let index = 0; index < count; index++) {
    const piece = memory.bytes(start + Math.floor(((bytes - length) * index) / (PIECES - 1)), length);
    isBlank &&= piece.equals(Buffer.alloc(piece.length));
    hash.update(piece);
  }
  return isBlank ? null : { key: `${bytes} ${hash.digest('base64')}`, length: bytes };
}
