import { firstIndex } from '../../shared/util/binary-search.ts';
import { type ByteSource, readCString } from '../io/input-file.ts';
import { release, warm } from '../models/columns.ts';

/** Addresses from `start` up to `end` hold the bytes of `source` from `offset` on. */
export interface Region {
  start: number;
  end: number;
  source: ByteSource;
  offset: number;
}

export const PAGE_BYTES = 0x10000;
const HALF_BITS = 14;
const PAGE_MASK = PAGE_BYTES - 1;
const MIN_SLOT_BITS = 10;
const MAX_SLOT_BITS = 16;
const PAGES_PER_SLAB = 64;
const INITIAL_PAGES = 64;
const MAX_PAGES = (4 * 2 ** 30) / PAGE_BYTES;
const MAX_STRING_BYTES = 4096;
const ZERO_PAGE = new Uint32Array(PAGE_BYTES / 4);

export const pageOf = (address: number): number => Math.floor(address / PAGE_BYTES);

/**
 * The memory of a stopped little-endian process, read through a page cache. What the dump lacks reads
 * as zeros; `has` tells the difference. Numbers must be aligned to their size.
 *
 * The cache starts small and grows by a page whenever an evicted page is wanted again. So a walk with
 * good locality stays in 4 MiB, and below the limit no walk reads more than twice the pages it touches.
 */
export class Memory {
  private readonly layers: Region[][];
  /** Start and end of each unbroken run of addresses. */
  private readonly spans: [number, number][] = [];
  /** In the order they were read. */
  private readonly pages = new Map<number, Uint32Array>();
  private readonly evicted = new Set<number>();
  private slabs: ArrayBuffer[] = [];
  private capacity = INITIAL_PAGES;
  // A direct-mapped table in front of `pages`.
  private readonly slotNumbers: Float64Array;
  private readonly slotPages: Uint32Array[];

  /** Later layers cover earlier ones. */
  constructor(...layers: Region[][]) {
    const byStart = (a: Region, b: Region): number => a.start - b.start;
    this.layers = layers.map((layer) => layer.filter(({ start, end }) => end > start).sort(byStart));
    for (const { start, end } of this.layers.flat().sort(byStart)) {
      const last = this.spans.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else this.spans.push([start, end]);
    }
    const pages = this.spans.reduce((sum, [start, end]) => sum + (end - start) / PAGE_BYTES, 1);
    const slots = 1 << Math.min(MAX_SLOT_BITS, Math.max(MIN_SLOT_BITS, Math.ceil(Math.log2(pages)) + 2));
    this.slotNumbers = new Float64Array(slots).fill(-1);
    this.slotPages = new Array<Uint32Array>(slots).fill(ZERO_PAGE);
  }

  /** How many bytes can be read from an address without a gap. */
  extent(address: number): number {
    const span = this.spans.at(firstIndex(this.spans.length, (index) => this.spans[index][1] > address));
    return span && span[0] <= address ? span[1] - address : 0;
  }

  has(address: number, length = 1): boolean {
    return this.extent(address) >= Math.max(length, 1);
  }

  /** Exact below 2^53, so for every pointer. */
  word(address: number): number {
    const page = this.page(address);
    const index = (address & PAGE_MASK & ~7) >>> 2;
    return page[index + 1] * 2 ** 32 + page[index];
  }

  /**
   * The 32 bits that are `index` such steps from the start of page number `page`. An address is a float,
   * and converting one to and fro takes longer than reading, so a walk over a whole heap counts this way.
   */
  half(page: number, index: number): number {
    return this.pageNumbered(page + (index >>> HALF_BITS))[index & ((1 << HALF_BITS) - 1)] | 0;
  }

  u32(address: number): number {
    return this.page(address)[(address & PAGE_MASK) >>> 2];
  }

  i32(address: number): number {
    return this.u32(address) | 0;
  }

  u16(address: number): number {
    return (this.u32(address) >>> ((address & 2) * 8)) & 0xffff;
  }

  u8(address: number): number {
    return (this.u32(address) >>> ((address & 3) * 8)) & 0xff;
  }

  /** A copy, cut short where the dump has a gap. */
  bytes(address: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.min(length, this.extent(address)));
    for (let done = 0; done < bytes.length;) {
      const page = this.page(address + done);
      const offset = (address + done) & PAGE_MASK;
      const count = Math.min(bytes.length - done, PAGE_BYTES - offset);
      bytes.set(new Uint8Array(page.buffer, page.byteOffset + offset, count), done);
      done += count;
    }
    return bytes;
  }

  /** Passes the cache by, for what is read once. */
  readInto(bytes: Uint8Array, base: number): void {
    const limit = base + bytes.length;
    if (this.extent(base) < bytes.length) bytes.fill(0);
    for (const { start, end, source, offset } of this.regionsIn(base, limit)) {
      const from = Math.max(start, base);
      const to = Math.min(end, limit);
      if (from < to) source.readInto(bytes.subarray(from - base, to - base), offset + from - start);
    }
  }

  cString(address: number): string {
    const short = this.bytes(address, 128);
    return readCString(short.includes(0) ? short : this.bytes(address, MAX_STRING_BYTES), 0);
  }

  /** Applies `warm` to what is cached of a range. */
  warm(start: number, length: number): number {
    let sum = 0;
    for (let base = start - (start & PAGE_MASK); base < start + length; base += PAGE_BYTES) {
      sum ^= warm(this.pages.get(base) ?? ZERO_PAGE);
    }
    return sum;
  }

  /** Frees the cache. Reading may go on. */
  dropCache(): void {
    release(...this.slabs.map((slab) => new Uint8Array(slab)));
    this.slabs = [];
    this.pages.clear();
    this.evicted.clear();
    this.slotNumbers.fill(-1);
    this.capacity = INITIAL_PAGES;
  }

  /** The `PAGE_BYTES` around an address, in halves. It may be reused at the next read of another page. */
  page(address: number): Uint32Array {
    return this.pageNumbered(pageOf(address));
  }

  private pageNumbered(number: number): Uint32Array {
    const slot = number & (this.slotPages.length - 1);
    return this.slotNumbers[slot] === number ? this.slotPages[slot] : this.fillSlot(slot, number);
  }

  private fillSlot(slot: number, number: number): Uint32Array {
    const base = number * PAGE_BYTES;
    const page = (this.slotPages[slot] = this.pages.get(base) ?? this.load(base));
    this.slotNumbers[slot] = number;
    return page;
  }

  private load(base: number): Uint32Array {
    if (this.regionsIn(base, base + PAGE_BYTES).length === 0) return ZERO_PAGE;
    if (this.evicted.delete(base) && this.capacity < MAX_PAGES) this.capacity++;
    const page = this.pages.size < this.capacity ? this.newPage() : this.evictOldest();
    this.readInto(new Uint8Array(page.buffer, page.byteOffset, PAGE_BYTES), base);
    this.pages.set(base, page);
    return page;
  }

  private regionsIn(base: number, limit: number): Region[] {
    return this.layers.flatMap((layer) =>
      layer.slice(
        firstIndex(layer.length, (index) => layer[index].end > base),
        firstIndex(layer.length, (index) => layer[index].start >= limit),
      ),
    );
  }

  private newPage(): Uint32Array {
    // Stacks alone need few pages, and a slab for each of many dumps would keep the collector busy.
    const count = this.pages.size < PAGES_PER_SLAB ? 1 : PAGES_PER_SLAB;
    const index = this.pages.size % count;
    if (index === 0) this.slabs.push(new ArrayBuffer(count * PAGE_BYTES));
    return new Uint32Array(this.slabs[this.slabs.length - 1], index * PAGE_BYTES, PAGE_BYTES / 4);
  }

  private evictOldest(): Uint32Array {
    const [[base, page]] = this.pages;
    this.pages.delete(base);
    this.evicted.add(base);
    const slot = pageOf(base) & (this.slotPages.length - 1);
    if (this.slotNumbers[slot] === pageOf(base)) this.slotNumbers[slot] = -1;
    return page;
  }
}
