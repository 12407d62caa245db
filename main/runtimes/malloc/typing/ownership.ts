// A container frees its storage whatever else points there. So other blocks' pointers to it retain nothing:
// they are iterators, views, or stale words in padding and spare capacity.
import type { Blocks } from '../blocks.ts';

export class Ownership {
  private readonly blocks: Blocks;
  /** By block: the address of its container, or 0. Negative if it shares the block with others. */
  private readonly container: Float64Array;
  private isEmpty = true;

  constructor(blocks: Blocks) {
    this.blocks = blocks;
    this.container = new Float64Array(blocks.count);
  }

  add(block: number, container: number, isSole: boolean): void {
    this.isEmpty = false;
    this.container[block] = isSole ? container : -container;
  }

  isStorage(block: number): boolean {
    return this.container[block] !== 0;
  }

  areOfOneContainer(first: number, second: number): boolean {
    return Math.abs(this.container[first]) === Math.abs(this.container[second]);
  }

  /** Whether `to` is the storage of a container in `from`. */
  isOwnedFrom(from: number, to: number): boolean {
    const offset = Math.abs(this.container[to]) - this.blocks.address[from];
    return offset >= 0 && offset < this.blocks.size[from];
  }

  isBorrowed(from: number, to: number): boolean {
    if (this.isEmpty || this.container[to] <= 0) return false;
    return !this.areOfOneContainer(from, to) && !this.isOwnedFrom(from, to);
  }
}
