import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';

const HEADER_BYTES = 32;
const ENTRY_BYTES = 12;
const MAX_STRING_BYTES = 4096;

export const damaged = (what: string): InputError => new InputError(`the minidump is damaged: ${what}.`);

export function records(bytes: Buffer, count: number, size: number): Buffer[] {
  if (count * size > bytes.length) throw damaged('a list is shorter than it says');
  return Array.from({ length: count }, (_, index) => bytes.subarray(index * size, (index + 1) * size));
}

/** A minidump's directory. A location in it is a size and then a file offset, of 32 bits each. */
export class Streams {
  readonly source: ByteSource;
  private readonly directory: Buffer[];

  constructor(source: ByteSource) {
    this.source = source;
    const header = readRange(source, 0, HEADER_BYTES);
    const count = header.readUInt32LE(8);
    this.directory = records(
      readRange(source, header.readUInt32LE(12), count * ENTRY_BYTES),
      count,
      ENTRY_BYTES,
    );
  }

  stream(type: number, minBytes = 0): Buffer | undefined {
    const entry = this.directory.find((candidate) => candidate.readUInt32LE(0) === type);
    const bytes = entry && this.located(entry, 4);
    if (bytes && bytes.length < minBytes) throw damaged('one of its parts is incomplete');
    return bytes;
  }

  /** A stream that is a count and then records. */
  list(type: number, size: number): Buffer[] {
    const bytes = this.stream(type, 4);
    if (!bytes) return [];
    const count = bytes.readUInt32LE(0);
    // Some writers pad the count to eight bytes.
    return records(bytes.subarray(bytes.length === 8 + count * size ? 8 : 4), count, size);
  }

  /** At most `limit` bytes of what the location at `at` names. */
  located(record: Buffer, at: number, limit = Infinity): Buffer {
    return readRange(this.source, record.readUInt32LE(at + 4), Math.min(record.readUInt32LE(at), limit));
  }

  text(fileOffset: number): string {
    const length = readRange(this.source, fileOffset, 4).readUInt32LE(0);
    const text = readRange(this.source, fileOffset + 4, Math.min(length, MAX_STRING_BYTES)).toString(
      'utf16le',
    );
    return text.replace(/\0.*/s, '');
  }
}
