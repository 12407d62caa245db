import { type ByteSource, readRange } from '../../io/input-file.ts';

const CHUNK_BYTES = 2 ** 20;
const NEWLINE = 10;

/** A line longer than a chunk comes in pieces. */
export function* linesOf(source: ByteSource): Generator<string> {
  for (let offset = 0; offset < source.size;) {
    const chunk = readRange(source, offset, Math.min(CHUNK_BYTES, source.size - offset));
    const length = chunk.lastIndexOf(NEWLINE) + 1 || chunk.length;
    yield* chunk.toString('utf8', 0, length).split(/\r?\n/);
    offset += length;
  }
}
