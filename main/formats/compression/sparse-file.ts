import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { formatBytes } from '../../../shared/format.ts';
import { InputError } from '../../../shared/problems.ts';

/** A few kilobytes of compressed data can stand for any amount, so there has to be an end. */
export const MAX_UNPACKED_BYTES = 256e9;

const PAGE_BYTES = 4096;
const ZERO_PAGE = Buffer.alloc(PAGE_BYTES);
const NO_ROOM = new Set(['ENOSPC', 'EDQUOT', 'EFBIG']);

/** A new file that only its owner can read, with holes for pages of zeros: cores are full of them. */
export class SparseFile {
  readonly #path: string;
  readonly #descriptor: number;
  #size = 0;

  constructor(path: string) {
    this.#path = path;
    this.#descriptor = this.#onDisk(() => openSync(path, 'wx', 0o600));
  }

  get size(): number {
    return this.#size;
  }

  /** Refuses at once if this many more bytes would pass the limit. */
  expect(bytes: number): void {
    if (this.#size + bytes <= MAX_UNPACKED_BYTES) return;
    throw new InputError(
      `it unpacks to more than ${formatBytes(MAX_UNPACKED_BYTES)}, which is the limit. Unpack it yourself and open the result.`,
    );
  }

  append(bytes: Uint8Array): void {
    this.expect(bytes.length);
    let unwritten = 0;
    for (let start = 0; start < bytes.length;) {
      const end = Math.min(bytes.length, start + PAGE_BYTES - ((this.#size + start) % PAGE_BYTES));
      if (bytes[start] === 0 && ZERO_PAGE.compare(bytes, start, end, 0, end - start) === 0) {
        this.#write(bytes, unwritten, start);
        unwritten = end;
      }
      start = end;
    }
    this.#write(bytes, unwritten, bytes.length);
    this.#size += bytes.length;
  }

  close(): void {
    this.#onDisk(() => {
      try {
        // A hole at the end has not made the file longer.
        ftruncateSync(this.#descriptor, this.#size);
      } finally {
        closeSync(this.#descriptor);
      }
    });
  }

  #write(bytes: Uint8Array, start: number, end: number): void {
    while (start < end) {
      start += this.#onDisk(() => writeSync(this.#descriptor, bytes, start, end - start, this.#size + start));
    }
  }

  #onDisk<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      if (!NO_ROOM.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
      throw new InputError(
        `there is no room to unpack it in ${dirname(this.#path)}. Free some space, or set STILLFRAME_HOME to a folder on a larger disk.`,
      );
    }
  }
}
