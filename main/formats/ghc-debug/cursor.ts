import { InputError } from '../../../shared/input/problems.ts';
import { FileWindow } from '../../io/file-window.ts';
import { type ByteSource, readRange, readU64 } from '../../io/input-file.ts';

const WINDOW_BYTES = 0x10000;
/** Far above any name, bitmap or static closure. Blocks are skipped, so they may be larger. */
const MAX_BLOB_BYTES = 2 ** 24;

/** Reads a snapshot forwards through a small window. Numbers are big-endian, but pointers little-endian. */
export class Cursor {
  position = 0;
  private readonly source: ByteSource;
  private readonly window: FileWindow;

  constructor(source: ByteSource) {
    this.source = source;
    this.window = new FileWindow(source, WINDOW_BYTES);
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    if (length > this.source.size - this.position) {
      throw new InputError(
        'the snapshot is cut short or damaged: a record runs past its end. Copy or save it again.',
      );
    }
    return (this.position += length) - length;
  }

  u8(): number {
    return this.window.bytes[this.take(1)];
  }

  u32(): number {
    return this.window.view.getUint32(this.take(4));
  }

  u64(): number {
    return this.u32() * 2 ** 32 + this.u32();
  }

  pointer(): number {
    return readU64(this.window.bytes, this.take(8));
  }

  pointers(): number[] {
    const bytes = this.bytes(this.u64() * 8);
    return Array.from({ length: bytes.length / 8 }, (_, index) => readU64(bytes, index * 8));
  }

  blob(): Buffer {
    return this.bytes(this.u32());
  }

  /** UTF-8 whose length is given in characters. */
  characters(): Buffer {
    const count = this.u64();
    if (count > MAX_BLOB_BYTES) throw this.damaged('a name is impossibly long');
    const start = this.position;
    for (let index = 0; index < count; index++) {
      const leadingOnes = Math.clz32(~(this.u8() << 24));
      if (leadingOnes > 1) this.skip(leadingOnes - 1);
    }
    const length = this.position - start;
    this.position = start;
    return this.bytes(length);
  }

  damaged(cause: string): InputError {
    return new InputError(
      `the snapshot is damaged near byte ${this.position}: ${cause}. Copy or save it again.`,
    );
  }

  private bytes(length: number): Buffer {
    if (length > MAX_BLOB_BYTES) throw this.damaged('a record is impossibly long');
    if (length > WINDOW_BYTES) return readRange(this.source, this.skip(length), length);
    const start = this.take(length);
    return Buffer.from(this.window.bytes.subarray(start, start + length));
  }

  /** Returns where the next bytes lie in the window. */
  private take(length: number): number {
    return this.window.load(this.skip(length), length);
  }
}
