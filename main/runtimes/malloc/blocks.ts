// The blocks that are in use, and which of them an address points into.
import { IntList, newColumn } from '../../models/columns.ts';
import { type Memory, PAGE_BYTES } from '../../target/memory.ts';
import { type AddressRange, rangeAt } from '../../target/module.ts';
import type { Chunks } from './chunks.ts';

export const NO_BLOCK = -1;
/** Of a chunk's bytes, only its size is not the program's to use. */
const SIZE_FIELD = 8;
const BLOCKS_PER_CELL = 2;

/** A segment, divided into equal cells. */
interface Indexed extends AddressRange {
  cellsPerByte: number;
  /** By cell: the first block that ends after its start. */
  cells: Int32Array;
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
  private recent: Indexed = { start: 0, end: 0, cellsPerByte: 0, cells: new Int32Array(0) };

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

  /** The block that an address points into, at its start or not. */
  at(address: number): number {
    const segment = this.segmentAt(address);
    if (!segment) return NO_BLOCK;
    let block = segment.cells[((address - segment.start) * segment.cellsPerByte) | 0];
    while (block < this.count && this.address[block] + this.size[block] - SIZE_FIELD <= address) block++;
    return block < this.count && this.address[block] <= address ? block : NO_BLOCK;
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

  private index({ start, end }: AddressRange, first: number, last: number): Indexed {
    // A power of two, so that multiplying by its inverse is exact.
    const cellBytes = 2 ** Math.ceil(Math.log2(((end - start) * BLOCKS_PER_CELL) / (last - first + 1)));
    const cells = newColumn(Math.ceil((end - start) / cellBytes));
    for (let cell = 0, block = first; cell < cells.length; cell++) {
      while (block < last && this.address[block] + this.size[block] <= start + cell * cellBytes) block++;
      cells[cell] = block;
    }
    return { start, end, cellsPerByte: 1 / cellBytes, cells };
  }
}
