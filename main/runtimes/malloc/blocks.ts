// The blocks that are in use, and which of them an address points into.
import { IntList, newColumn, release, scattered } from '../../models/columns.ts';
import type { Memory } from '../../target/memory.ts';
import { type AddressRange, rangeAt } from '../../target/module.ts';
import { Candidates } from './candidates.ts';
import type { Chunks } from './chunks.ts';

export const NO_BLOCK = -1;
/** Of a chunk's bytes, only its size is not the program's to use. */
export const SIZE_FIELD = 8;
/** Blocks start and end at multiples of this. */
const GRAIN = 16;
const CELL_GRAINS = 32;
const STARTS = 0;
const USED = 1;
const BEFORE = 2;
const CELL_VALUES = 3;

/**
 * A segment, with a bit for each grain. That is a fortieth of its size, so lookups mostly stay in the processor's
 * cache, which a search of the blocks' addresses does not.
 */
interface Indexed extends AddressRange {
  /** For each cell: the grains where blocks start, those that blocks cover, and how many blocks start before it. */
  cells: Int32Array | null;
  /** Without cells, it has this block alone. */
  only: number;
  onlyAddress: number;
}

function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Pointers that a scan found. */
export class Pointers {
  readonly block = new IntList();
  /** In words, from the start of what was scanned. */
  readonly slot = new IntList();
}

/** Blocks are numbered by their addresses, until `renumber`. */
export class Blocks {
  readonly count: number;
  readonly bytes: number;
  /** Of the data. */
  address: Float64Array;
  /** With the header. */
  size: Float64Array;
  /** By place in the order of the addresses. */
  private numberOf: Int32Array | null = null;
  readonly segments: Indexed[];
  private readonly candidates: Candidates;
  private recent: Indexed = { start: 0, end: 0, cells: null, only: NO_BLOCK, onlyAddress: 0 };

  /** It takes over the columns of `chunks`. */
  constructor(memory: Memory, { address, size, segments }: Chunks, isLeftOut: Uint8Array) {
    let [count, bytes] = [0, 0];
    const ends: number[] = [];
    for (let at = 0, chunk = 0; at < segments.length; at++) {
      for (const end = segments.at(at + 1)?.first ?? address.length; chunk < end; chunk++) {
        if (isLeftOut[chunk] === 1) continue;
        address[count] = address[chunk];
        bytes += size[count++] = size[chunk];
      }
      ends.push(count);
    }
    this.bytes = bytes;
    this.count = count;
    this.address = address.subarray(0, count);
    this.size = size.subarray(0, count);
    this.segments = segments.map((segment, at) => this.index(segment, at === 0 ? 0 : ends[at - 1], ends[at]));
    this.candidates = new Candidates(memory, {
      start: segments.at(0)?.start ?? 0,
      end: segments.at(-1)?.end ?? 0,
    });
  }

  /** The end of its data. A mapped chunk has no next one to borrow a word from. */
  endOf(block: number): number {
    const start = this.address[block];
    return Math.min(start + this.size[block] - SIZE_FIELD, this.segmentAt(start)?.end ?? start);
  }

  /** `numberOf` is by the old numbers. Call it once. */
  renumber(numberOf: Int32Array): void {
    this.numberOf = numberOf;
    for (const name of ['address', 'size'] as const) {
      const old = this[name];
      this[name] = scattered(old, numberOf, old.length);
      release(old);
    }
  }

  /** The block that an address points into, at its start or not, or just past. */
  at(address: number): number {
    const place = this.placeOf(address);
    return place === NO_BLOCK || !this.numberOf ? place : this.numberOf[place];
  }

  /** Whether an address that points into a block points at its start. */
  isStart(address: number): boolean {
    const segment = this.segmentAt(address) as Indexed;
    if (!segment.cells) return address === segment.onlyAddress;
    const grain = ((address - segment.start) / GRAIN) >>> 0;
    return (
      segment.start + grain * GRAIN === address &&
      ((segment.cells[(grain >>> 5) * CELL_VALUES + STARTS] >>> (grain & 31)) & 1) === 1
    );
  }

  /** Adds every aligned word of a range that points into a block. */
  scan(start: number, end: number, found: Pointers): void {
    const { candidates } = this;
    const first = Math.ceil(start / 8) * 8;
    for (let from = first, next; from + 8 <= end; from = next) {
      next = candidates.read(from, end);
      for (let at = 0; at < candidates.count; at++) {
        const block = this.at(candidates.value[at]);
        if (block === NO_BLOCK) continue;
        found.block.push(block);
        found.slot.push((from - first) / 8 + candidates.slot[at]);
      }
    }
  }

  /** Brings what `at` needs for these addresses into the processor's cache, all at once. The result means nothing. */
  prefetch(addresses: Float64Array, count: number): number {
    const { cells, start, end } = this.recent;
    let sum = 0;
    for (let at = 0; cells && at < count; at++) {
      const address = addresses[at];
      if (address >= start && address < end)
        sum ^= cells[(((address - start) / GRAIN) >>> 5) * CELL_VALUES + USED];
    }
    return sum;
  }

  private placeOf(address: number): number {
    const segment = this.segmentAt(address);
    if (!segment) return NO_BLOCK;
    const { cells, start } = segment;
    if (!cells) return address >= segment.onlyAddress ? segment.only : NO_BLOCK;
    const grain = ((address - start) / GRAIN) >>> 0;
    const cell = (grain >>> 5) * CELL_VALUES;
    if (((cells[cell + USED] >>> (grain & 31)) & 1) === 0) return NO_BLOCK;
    return cells[cell + BEFORE] + bitCount(cells[cell + STARTS] << (31 - (grain & 31))) - 1;
  }

  private segmentAt(address: number): Indexed | undefined {
    if (address >= this.recent.start && address < this.recent.end) return this.recent;
    const segment = rangeAt(this.segments, address);
    if (segment) this.recent = segment;
    return segment;
  }

  private index({ start: unaligned, end }: AddressRange, first: number, last: number): Indexed {
    const start = unaligned - (unaligned % GRAIN);
    const isAlone = last === first + 1 && this.address[first] + this.size[first] >= end;
    if (isAlone || last === first)
      return {
        start,
        end,
        cells: null,
        only: isAlone ? first : NO_BLOCK,
        onlyAddress: isAlone ? this.address[first] : end,
      };
    const cells = newColumn(Math.ceil((end - start) / GRAIN / CELL_GRAINS + 1) * CELL_VALUES);
    for (let block = first; block < last; block++) {
      let grain = ((this.address[block] - start) / GRAIN) | 0;
      cells[(grain >>> 5) * CELL_VALUES + STARTS] |= 1 << (grain & 31);
      for (let left = (this.size[block] / GRAIN) | 0, run; left > 0; left -= run, grain += run) {
        run = Math.min(left, CELL_GRAINS - (grain & 31));
        cells[(grain >>> 5) * CELL_VALUES + USED] |= (-1 >>> (CELL_GRAINS - run)) << (grain & 31);
      }
    }
    for (let cell = 0, before = first; cell < cells.length; cell += CELL_VALUES) {
      cells[cell + BEFORE] = before;
      before += bitCount(cells[cell + STARTS]);
    }
    return { start, end, cells, only: NO_BLOCK, onlyAddress: end };
  }
}
