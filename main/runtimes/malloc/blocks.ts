// The blocks that are in use, and which of them an address points into.
import { IntList, newColumn } from '../../models/columns.ts';
import { type Memory, PAGE_BYTES } from '../../target/memory.ts';
import { type AddressRange, rangeAt } from '../../target/module.ts';
import type { Chunks } from './chunks.ts';

export const NO_BLOCK = -1;
/** Of a chunk's bytes, only its size is not the program's to use. */
const SIZE_FIELD = 8;
/** Blocks start and end at multiples of this. */
const GRAIN = 16;
const CELL_GRAINS = 32;
const [STARTS, USED, BEFORE, CELL_VALUES] = [0, 1, 2, 3];

/**
 * A segment, with a bit for each grain. That is a fortieth of its size, so lookups mostly stay in the processor's
 * cache, which a search of the blocks' addresses does not.
 */
interface Indexed extends AddressRange {
  /** For each cell: the grains where blocks start, those that blocks cover, and how many blocks start before it. */
  cells: Int32Array | null;
  /** Without cells, it has this block alone. */
  only: number;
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

export class Blocks {
  readonly count: number;
  /** Of the data, ascending. */
  readonly address: Float64Array;
  /** With the header. */
  readonly size: Float64Array;
  private readonly memory: Memory;
  private readonly segments: Indexed[];
  private readonly lowest: number;
  private readonly highest: number;
  private recent: Indexed = { start: 0, end: 0, cells: null, only: NO_BLOCK };

  /** It takes over the columns of `chunks`. */
  constructor(memory: Memory, { address, size, segments }: Chunks, isLeftOut: Uint8Array) {
    let count = 0;
    const ends = segments.map((_, at) => {
      const end = segments.at(at + 1)?.first ?? address.length;
      for (let chunk = segments[at].first; chunk < end; chunk++) {
        if (isLeftOut[chunk] === 1) continue;
        address[count] = address[chunk];
        size[count++] = size[chunk];
      }
      return count;
    });
    this.count = count;
    this.address = address.subarray(0, count);
    this.size = size.subarray(0, count);
    this.memory = memory;
    this.segments = segments.map((segment, at) => this.index(segment, at === 0 ? 0 : ends[at - 1], ends[at]));
    this.lowest = segments.at(0)?.start ?? 0;
    this.highest = segments.at(-1)?.end ?? 0;
  }

  /** The end of its data. A mapped chunk has no next one to borrow a word from. */
  endOf(block: number): number {
    const start = this.address[block];
    return Math.min(start + this.size[block] - SIZE_FIELD, this.segmentAt(start)?.end ?? start);
  }

  /** The block that an address points into, at its start or not, or just past. */
  at(address: number): number {
    const segment = this.segmentAt(address);
    if (!segment) return NO_BLOCK;
    const { cells, start, only } = segment;
    if (!cells) return only !== NO_BLOCK && address >= this.address[only] ? only : NO_BLOCK;
    const grain = ((address - start) / GRAIN) >>> 0;
    const [cell, bit] = [(grain >>> 5) * CELL_VALUES, grain & 31];
    if (((cells[cell + USED] >>> bit) & 1) === 0) return NO_BLOCK;
    return cells[cell + BEFORE] + bitCount(cells[cell + STARTS] << (31 - bit)) - 1;
  }

  /** Adds every aligned word of a range that points into a block. */
  scan(start: number, end: number, found: Pointers): void {
    const { lowest, highest, memory } = this;
    const first = Math.ceil(start / 8) * 8;
    for (let at = first; at + 8 <= end;) {
      const [halves, offset] = [memory.page(at), at & (PAGE_BYTES - 1)];
      const words = Math.min(PAGE_BYTES - offset, end - at) >>> 3;
      for (let word = 0, half = offset >>> 2; word < words; word++, half += 2) {
        const value = halves[half + 1] * 2 ** 32 + halves[half];
        if (value < lowest || value >= highest) continue;
        const block = this.at(value);
        if (block === NO_BLOCK) continue;
        found.block.push(block);
        found.slot.push((at - first) / 8 + word);
      }
      at += words * 8;
    }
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
    if (isAlone || last === first) return { start, end, cells: null, only: isAlone ? first : NO_BLOCK };
    const cells = newColumn(Math.ceil((end - start) / GRAIN / CELL_GRAINS + 1) * CELL_VALUES);
    for (let block = first; block < last; block++) {
      let grain = (this.address[block] - start) / GRAIN;
      cells[(grain >>> 5) * CELL_VALUES + STARTS] |= 1 << (grain & 31);
      for (let left = this.size[block] / GRAIN, run; left > 0; left -= run, grain += run) {
        run = Math.min(left, CELL_GRAINS - (grain & 31));
        cells[(grain >>> 5) * CELL_VALUES + USED] |= (-1 >>> (CELL_GRAINS - run)) << (grain & 31);
      }
    }
    for (let cell = 0, before = first; cell < cells.length; cell += CELL_VALUES) {
      cells[cell + BEFORE] = before;
      before += bitCount(cells[cell + STARTS]);
    }
    return { start, end, cells, only: NO_BLOCK };
  }
}
