import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { InputError } from '../../shared/input/problems.ts';

/** Bytes that can be read at any position. */
export interface ByteSource {
  readonly size: number;
  /** Fills `target` from `offset`. */
  readInto(target: Uint8Array, offset: number): void;
}

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file.',
  ENOTDIR: 'there is no such file.',
  EACCES: 'you may not read it. Check its owner and permissions.',
};

/** An open file as plain data. All threads of a process can read through one descriptor. */
export interface SharedFile {
  readonly descriptor: number;
  readonly size: number;
}

function readFully(descriptor: number, target: Uint8Array, offset: number): void {
  for (let done = 0; done < target.length;) {
    const count = readSync(descriptor, target, done, target.length - done, offset + done);
    if (count === 0) throw new InputError('the file became shorter while it was being read.');
    done += count;
  }
}

export const sourceOf = ({ descriptor, size }: SharedFile): ByteSource => ({
  size,
  readInto: (target, offset) => readFully(descriptor, target, offset),
});

/** A regular file, read in pieces. Messages do not name it: the caller knows its role. */
export class InputFile implements ByteSource {
  readonly path: string;
  readonly size: number;
  readonly modifiedMs: number;
  private readonly descriptor: number;

  constructor(path: string) {
    this.path = path;
    try {
      // Without O_NONBLOCK, opening a named pipe would wait for a writer.
      this.descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      throw new InputError(CAUSES[code] ?? `it cannot be opened (${message}).`);
    }
    const stats = fstatSync(this.descriptor);
    if (!stats.isFile()) {
      this.close();
      throw new InputError(
        stats.isDirectory()
          ? 'it is a folder, not a file.'
          : 'it is not a regular file. Save it to one first.',
      );
    }
    this.size = stats.size;
    this.modifiedMs = stats.mtimeMs;
  }

  readInto(target: Uint8Array, offset: number): void {
    readFully(this.descriptor, target, offset);
  }

  /** For a worker, which can read it until it is closed here. */
  share(): SharedFile {
    return { descriptor: this.descriptor, size: this.size };
  }

  /** Since it was opened. Moving, replacing or deleting it changes nothing that is read here. */
  change(): 'none' | 'grown' | 'rewritten' {
    const { size, mtimeMs } = fstatSync(this.descriptor);
    if (size > this.size) return 'grown';
    return size === this.size && mtimeMs === this.modifiedMs ? 'none' : 'rewritten';
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** No header, table or string section of a real file comes near this. */
const MAX_READ_BYTES = 2 ** 30;

/** Reads a range that a header named, checking it first so that a damaged length allocates nothing. */
export function readRange(source: ByteSource, offset: number, length: number): Buffer {
  if (offset + length > source.size || length > MAX_READ_BYTES) {
    throw new InputError('it is cut short or damaged: a header points past its end.');
  }
  const bytes = Buffer.allocUnsafeSlow(length);
  source.readInto(bytes, offset);
  return bytes;
}

/** The first bytes, or all of a shorter file. */
export function readHead(source: ByteSource, length: number): Buffer {
  return readRange(source, 0, Math.min(length, source.size));
}

const PIECE_BYTES = 2 ** 20;

/** The whole of it. Each piece lasts until the next. */
export function* piecesOf(source: ByteSource): Generator<Buffer, undefined> {
  const buffer = Buffer.alloc(PIECE_BYTES);
  for (let offset = 0; offset < source.size; offset += PIECE_BYTES) {
    const piece = buffer.subarray(0, source.size - offset);
    source.readInto(piece, offset);
    yield piece;
  }
}

/** Exact below 2^53, which covers every user-space address and file offset. */
export function readU64(bytes: Buffer, offset: number): number {
  return bytes.readUInt32LE(offset + 4) * 2 ** 32 + bytes.readUInt32LE(offset);
}

export function readCString(bytes: Buffer, offset: number): string {
  const end = bytes.indexOf(0, offset);
  return bytes.toString('utf8', offset, end < 0 ? bytes.length : end);
}

export const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, length);
