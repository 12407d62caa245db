import { InputError } from '../../shared/input/problems.ts';
import { BufferSource } from './byte-sources.ts';
import { type ByteSource, readRange } from './input-file.ts';

const PAGE_BYTES = 8192;
const MAX_PAGES_PER_SOURCE = 2048;
const MAX_STRING_BYTES = 2 ** 20;
/** Ten bytes hold 64 bits, but assemblers may pad. */
const MAX_LEB_SCALE = 128 ** 16;
const NO_PAGE = Buffer.alloc(0);

const pagesOf = new WeakMap<ByteSource, Map<number, Buffer>>();

function pageOf(source: ByteSource, start: number): Buffer {
  let pages = pagesOf.get(source);
  if (!pages) pagesOf.set(source, (pages = new Map<number, Buffer>()));
  let page = pages.get(start);
  if (!page) {
    if (pages.size === MAX_PAGES_PER_SOURCE) pages.clear();
    pages.set(start, (page = readRange(source, start, Math.min(PAGE_BYTES, source.size - start))));
  }
  return page;
}

/**
 * Reads little-endian values in order, fetching pages as they are reached. Cursors on one source share
 * its pages, so they are cheap to make. Reading past the end throws an `InputError`.
 * Values of 64 bits are exact below 2^53.
 */
export class Cursor {
  readonly source: ByteSource;
  private page: Buffer = NO_PAGE;
  private pageStart: number;
  private at = 0;

  constructor(source: ByteSource, position = 0) {
    this.source = source;
    this.pageStart = position;
  }

  get position(): number {
    return this.pageStart + this.at;
  }

  set position(position: number) {
    const at = position - this.pageStart;
    if (at >= 0 && at <= this.page.length) {
      this.at = at | 0;
    } else {
      this.page = NO_PAGE;
      this.pageStart = position;
      this.at = 0;
    }
  }

  get atEnd(): boolean {
    return this.position >= this.source.size;
  }

  skip(count: number): void {
    this.position += count;
  }

  u8(): number {
    if (this.at >= this.page.length) this.turnPage();
    return this.page[this.at++];
  }

  u16(): number {
    return this.u8() | (this.u8() << 8);
  }

  u32(): number {
    return this.i32() >>> 0;
  }

  u64(): number {
    return this.u32() + this.u32() * 2 ** 32;
  }

  i8(): number {
    return (this.u8() << 24) >> 24;
  }

  i16(): number {
    return (this.u16() << 16) >> 16;
  }

  i32(): number {
    const { page, at } = this;
    if (at + 4 > page.length) return this.u16() | (this.u16() << 16);
    this.at = at + 4;
    return page[at] | (page[at + 1] << 8) | (page[at + 2] << 16) | (page[at + 3] << 24);
  }

  i64(): number {
    return this.u32() + this.i32() * 2 ** 32;
  }

  /** An unsigned value of any width. */
  unsigned(byteCount: number): number {
    if (byteCount === 4) return this.u32();
    if (byteCount === 8) return this.u64();
    let value = 0;
    for (let index = 0; index < byteCount; index++) value += this.u8() * 256 ** index;
    return value;
  }

  uleb(): number {
    const first = this.u8();
    return first < 0x80 ? first : this.longLeb(first, false);
  }

  sleb(): number {
    const first = this.u8();
    return first < 0x80 ? (first << 25) >> 25 : this.longLeb(first, true);
  }

  /** UTF-8, up to a zero byte. */
  string(): string {
    const start = this.position;
    this.skipString();
    const length = this.position - start - 1;
    const at = start - this.pageStart;
    return at >= 0
      ? this.page.toString('utf8', at, at + length)
      : readRange(this.source, start, length).toString();
  }

  skipString(): void {
    for (let length = 0; this.u8() !== 0; length++) {
      if (length > MAX_STRING_BYTES) throw new InputError('a string has no end.');
    }
  }

  bytes(count: number): Buffer {
    const bytes = readRange(this.source, this.position, count);
    this.skip(count);
    return bytes;
  }

  /** The length that starts a DWARF table, which also says whether its offsets have 32 or 64 bits. */
  initialLength(): { end: number; offsetBytes: number } {
    const short = this.u32();
    const offsetBytes = short === 0xffffffff ? 8 : 4;
    const length = offsetBytes === 8 ? this.u64() : short;
    const end = this.position + length;
    if (end > this.source.size) throw new InputError('a table is longer than its section.');
    return { end, offsetBytes };
  }

  private longLeb(first: number, signed: boolean): number {
    let value = first & 0x7f;
    // A negative number is summed from its inverted bits, which keeps a small one exact however it is padded.
    let inverted = ~first & 0x7f;
    for (let scale = 128; scale < MAX_LEB_SCALE; scale *= 128) {
      const byte = this.u8();
      value += (byte & 0x7f) * scale;
      inverted += (~byte & 0x7f) * scale;
      if (byte < 0x80) return signed && byte & 0x40 ? -inverted - 1 : value;
    }
    throw new InputError('a number has no end.');
  }

  private turnPage(): void {
    const { position, source } = this;
    if (!(position >= 0 && position < source.size))
      throw new InputError('a record lies outside its section.');
    const inMemory = source instanceof BufferSource;
    this.pageStart = inMemory ? 0 : position - (position % PAGE_BYTES);
    this.page = inMemory ? source.bytes : pageOf(source, this.pageStart);
    this.at = (position - this.pageStart) | 0;
  }
}
