import { type ByteSource, viewOf } from './input-file.ts';

/**
 * A reused buffer that shows one part of a file at a time. A reader calls `load` once for a record, and then
 * indexes `bytes` or `view` itself, so its inner loop makes no calls. Bytes past the end of the file are
 * arbitrary: a reader checks that a record ends in time before trusting it.
 */
export class FileWindow {
  readonly source: ByteSource;
  /** These two are replaced only by a range that is longer than they are. */
  bytes: Buffer;
  view: DataView;
  /** The file offsets of the range in view. `end` may lie past the end of the file. */
  start = 0;
  end = 0;
  /** How many of `bytes` came from the file. */
  filled = 0;

  constructor(source: ByteSource, capacity: number) {
    this.source = source;
    this.bytes = Buffer.alloc(capacity);
    this.view = viewOf(this.bytes);
  }

  lacks(offset: number, length: number): boolean {
    return offset < this.start || offset + length > this.end;
  }

  /** Brings a range into view, reading ahead as far as there is room, and returns its index in `bytes`. */
  load(offset: number, length: number): number {
    if (this.lacks(offset, length)) this.move(offset, Math.max(length, this.bytes.length));
    return (offset - this.start) | 0;
  }

  /** Reads just this range, to the start of `bytes`. */
  move(offset: number, length: number): void {
    if (length > this.bytes.length) {
      this.bytes = Buffer.alloc(length);
      this.view = viewOf(this.bytes);
    }
    this.filled = Math.max(0, Math.min(length, this.source.size - offset)) | 0;
    this.source.readInto(this.bytes.subarray(0, this.filled), offset);
    this.start = offset;
    this.end = offset + length;
  }
}
