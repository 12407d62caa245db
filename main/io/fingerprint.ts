import { createHash } from 'node:crypto';
import { sliceOf } from './byte-sources.ts';
import { type ByteSource, piecesOf, readRange } from './input-file.ts';

const SAMPLES = 256;
const SAMPLE_BYTES = 16 * 1024;
/** A core keeps its registers and clocks at one end or the other, and they differ between two dumps. */
const END_BYTES = 1024 * 1024;
const PROBE_BYTES = 4096;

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
export const isSampled = ({ size }: Pick<ByteSource, 'size'>): boolean => size > SAMPLES * SAMPLE_BYTES;

/** A few kilobytes from each end, which rule out nearly every other content at once. */
export function endsOf(source: ByteSource): string {
  const length = Math.min(source.size, PROBE_BYTES);
  const hash = createHash('sha256');
  for (const offset of [0, source.size - length]) hash.update(readRange(source, offset, length));
  return hash.digest('hex').slice(0, 32);
}

/** By size, the digest of all that many first bytes. One pass gives them all. */
export function digestsOf(
  source: ByteSource,
  sizes: number[],
  onRead: (fraction: number) => void,
): Map<number, string> {
  const hash = createHash('sha256');
  const digests = new Map<number, string>();
  const most = Math.max(...sizes);
  let done = 0;
  for (const size of sizes.toSorted((a, b) => a - b)) {
    for (const piece of piecesOf(sliceOf(source, done, size - done))) {
      hash.update(piece);
      onRead((done += piece.length) / most);
    }
    digests.set(size, hash.copy().digest('hex').slice(0, 32));
  }
  return digests;
}

export function areEqual(one: ByteSource, other: ByteSource): boolean {
  const others = piecesOf(other);
  return one.size === other.size && piecesOf(one).every((piece) => others.next().value?.equals(piece));
}
