import { InputError } from '../../shared/problems.ts';
import { type ByteSource, readRange } from './input-file.ts';

const CHUNK_BYTES = 2 ** 20;
const MAX_LINE_BYTES = 2 ** 24;
const NEWLINE = 0x0a;

/** Each line of UTF-8 without its `\n`, and the offset that follows it. */
export function* linesOf(source: ByteSource): Generator<{ text: string; end: number }> {
  let rest = Buffer.alloc(0);
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) {
    const bytes = Buffer.concat([
      rest,
      readRange(source, offset, Math.min(CHUNK_BYTES, source.size - offset)),
    ]);
    let start = 0;
    for (let end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1)
      yield { text: bytes.toString('utf8', start, end), end: offset - rest.length + end + 1 };
    rest = bytes.subarray(start);
    if (rest.length > MAX_LINE_BYTES) throw new InputError('it has a line of more than 16 MB.');
  }
  if (rest.length > 0) yield { text: rest.toString(), end: source.size };
}
