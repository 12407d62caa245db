import { fstatSync, readSync } from 'node:fs';

const WINDOW_BYTES = 1 << 20;

/** Reads a compressed file from front to back. Bytes that it hands out are never overwritten. */
export class PackedFile {
  readonly #descriptor: number;
  readonly #size: number;
  #position = 0;
  /** Read ahead, starting at `#position`. */
  #ahead = Buffer.alloc(0);

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    this.#size = fstatSync(descriptor).size;
  }

  get remaining(): number {
    return this.#size - this.#position;
  }

  get fractionRead(): number {
    return this.#position / Math.max(this.#size, 1);
  }

  peek(length: number): Buffer {
    if (this.#ahead.length < length) {
      const window = Buffer.allocUnsafe(Math.min(Math.max(length, WINDOW_BYTES), this.remaining));
      this.#ahead = window.subarray(0, readSync(this.#descriptor, window, 0, window.length, this.#position));
      need(length, this.#ahead.length);
    }
    return this.#ahead.subarray(0, length);
  }

  skip(length: number): void {
    need(length, this.remaining);
    this.#position += length;
    this.#ahead = this.#ahead.subarray(length);
  }

  take(length: number): Buffer {
    const bytes = this.peek(length);
    this.skip(length);
    return bytes;
  }

  /** The rest of the file, in pieces. */
  *rest(): Generator<Buffer> {
    while (this.remaining > 0) yield this.take(Math.min(WINDOW_BYTES, this.remaining));
  }
}

function need(length: number, available: number): void {
  if (length > available) throw new Error('unexpected end of file');
}
