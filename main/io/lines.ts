import { InputError } from '../../shared/input/problems.ts';
import { type ByteSource, readHead } from './input-file.ts';

const BLOCK_BYTES = 2 ** 18;
const MAX_LINE_BYTES = 2 ** 24;
export const NEWLINE = 0x0a;
const RETURN = 0x0d;

/** Whole lines, many at a time, and their offset. Only the last can lack its `\n`. The bytes are reused. */
export function* lineBlocks(source: ByteSource): Generator<{ bytes: Buffer; offset: number }> {
  let buffer = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  for (let offset = 0; offset < source.size;) {
    const read = buffer.subarray(0, Math.min(buffer.length, source.size - offset));
    source.readInto(read, offset);
    // Some editors end lines with a carriage return alone.
    if (!read.includes(NEWLINE)) for (let at = 0; (at = read.indexOf(RETURN, at)) >= 0;) read[at] = NEWLINE;
    const length = offset + read.length === source.size ? read.length : read.lastIndexOf(NEWLINE) + 1;
    if (length > 0) yield { bytes: read.subarray(0, length), offset };
    else if (buffer.length < MAX_LINE_BYTES) buffer = Buffer.allocUnsafeSlow(buffer.length * 2);
    else throw new InputError('it has a line of more than 16 MB.');
    offset += length;
  }
}

/** The first lines, for telling what a file is. The last may be only the start of one. */
export const headLines = (source: ByteSource, maxBytes: number, maxLines: number): string[] =>
  readHead(source, maxBytes)
    .toString()
    .split(/\r\n?|\n/, maxLines);

/** Each line of UTF-8 without its `\n`, and the offset that follows it. */
export function* linesOf(source: ByteSource): Generator<{ text: string; end: number }> {
  for (const { bytes, offset } of lineBlocks(source)) {
    let start = 0;
    for (let end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1)
      yield { text: bytes.toString('utf8', start, end), end: offset + end + 1 };
    if (start < bytes.length) yield { text: bytes.toString('utf8', start), end: source.size };
  }
}
