import { createHash } from 'node:crypto';
import { type ByteSource, piecesOf } from './input-file.ts';

const SAMPLES = 256;
const SAMPLE_BYTES = 16 * 1024;
/** A core keeps its registers and clocks at one end or the other, and they differ between two dumps. */
const END_BYTES = 1024 * 1024;

/** Identifies a file by its content, whatever its name or date. A large file is sampled, to stay quick. */
export function fingerprint(source: ByteSource): string {
  const hash = createHash('sha256').update(String(source.size));
  const buffer = new Uint8Array(END_BYTES);
  const add = (offset: number, length: number): void => {
    const piece = buffer.subarray(0, Math.min(length, source.size - offset));
    source.readInto(piece, offset);
    hash.update(piece);
  };
  const stride = Math.max(SAMPLE_BYTES, Math.floor(source.size / SAMPLES));
  for (let offset = 0; offset < source.size; offset += stride) add(offset, SAMPLE_BYTES);
  add(0, END_BYTES);
  add(Math.max(0, source.size - END_BYTES), END_BYTES);
  return hash.digest('hex').slice(0, 32);
}

/** Whether `fingerprint` skips some of it. */
export const isSampled = ({ size }: ByteSource): boolean => size > SAMPLES * SAMPLE_BYTES;

export function wholeDigest(source: ByteSource): string {
  const hash = createHash('sha256');
  for (const piece of piecesOf(source)) hash.update(piece);
  return hash.digest('hex').slice(0, 32);
}

export function areEqual(one: ByteSource, other: ByteSource): boolean {
  const others = piecesOf(other);
  return one.size === other.size && piecesOf(one).every((piece) => others.next().value?.equals(piece));
}
