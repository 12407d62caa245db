import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { formatBytes } from '../../../../shared/text/format.ts';
import { InputError } from '../../../../shared/input/problems.ts';

/** A few kilobytes of compressed data can stand for any amount, so there has to be an end. */
const MAX_UNPACKED_BYTES = 256e9;

/** Every format starts with something else, so there is no need to go on to the limit. */
const MAX_LEADING_ZEROS = 2 ** 28;

const PAGE_BYTES = 4096;
const ZERO_PAGE = Buffer.alloc(PAGE_BYTES);
const READ_ONLY = new Set(['EACCES', 'EPERM', 'EROFS']);
const NO_ROOM = new Set(['ENOSPC', 'EDQUOT', 'EFBIG']);

/** What the files that come out of one input have used together, and may use. */
export interface Allowance {
  unpacked: number;
  /** Holes take no room, and do not count. */
  written: number;
  maxWritten: number;
}

export const newAllowance = (maxWritten = Infinity): Allowance => ({ unpacked: 0, written: 0, maxWritten });

/** A new file that only its owner can read, with holes for pages of zeros: cores are full of them. */
export class SparseFile {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #allowance: Allowance;
  #size = 0;
  #isBlank = true;

  constructor(path: string, allowance = newAllowance()) {
    this.#allowance = allowance;
    this.#path = path;
    this.#descriptor = this.#onDisk(() => openSync(path, 'wx', 0o600));
  }

  get size(): number {
    return this.#size;
  }

  /** Refuses at once if this many more bytes would pass the limit. */
  expect(bytes: number): void {
    if (this.#allowance.unpacked + bytes <= MAX_UNPACKED_BYTES) return;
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
    this.#allowance.unpacked += bytes.length;
    if (this.#isBlank && this.#size > MAX_LEADING_ZEROS)
      throw new InputError('it unpacks to a long run of zeros, which no snapshot starts with.');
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
    if ((this.#allowance.written += end - start) > this.#allowance.maxWritten)
      throw new InputError(
        'it unpacks to hundreds of times its size, as a zip bomb does. If you trust it, unpack it yourself and open the dump inside.',
      );
    while (start < end) {
      this.#isBlank = false;
      start += this.#onDisk(() => writeSync(this.#descriptor, bytes, start, end - start, this.#size + start));
    }
  }

  #onDisk<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (READ_ONLY.has(code)) {
        throw new InputError(
          `it cannot be unpacked in ${dirname(this.#path)}, which is read-only. Set STILLFRAME_HOME to a folder that you may write.`,
        );
      }
      if (!NO_ROOM.has(code)) throw error;
      throw new InputError(
        `there is no room to unpack it in ${dirname(this.#path)}. Free some space, or set STILLFRAME_HOME to a folder on a larger disk.`,
      );
    }
  }
}
