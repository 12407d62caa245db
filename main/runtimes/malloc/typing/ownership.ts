// A container frees its storage whatever else points there. So other blocks' pointers to it retain nothing:
// they are iterators, views, or stale words in padding and spare capacity.
import type { Blocks } from '../blocks.ts';

export class Ownership {
  private readonly blocks: Blocks;
  /** By block: the address of its container, or 0. Negative if other pointers to the block still count. */
  private readonly container: Float64Array;
  private isEmpty = true;

  constructor(blocks: Blocks) {
    this.blocks = blocks;
    this.container = new Float64Array(blocks.count);
  }

  /** `isSole` must mean that the way here from a global did not pass this block, or it could be cut off. */
  add(block: number, container: number, isSole: boolean): void {
    this.isEmpty = false;
    this.container[block] = isSole ? container : -container;
  }

  areOfOneContainer(first: number, second: number): boolean {
    return Math.abs(this.container[first]) === Math.abs(this.container[second]);
  }

  isBorrowed(from: number, to: number): boolean {
    const owner = this.isEmpty ? 0 : this.container[to];
    if (owner <= 0 || owner === Math.abs(this.container[from])) return false;
    const start = this.blocks.address[from];
    return owner < start || owner >= start + this.blocks.size[from];
  }
}
