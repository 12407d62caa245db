// A container frees its storage whatever else points there. So other blocks' pointers to it retain nothing:
// they are iterators, views, or stale words in padding and spare capacity.
import type { Blocks } from '../blocks.ts';

export class Ownership {
  private readonly blocks: Blocks;
  /** By block: the address of its container, or 0. Negative if other pointers to the block still count. */
  private readonly container: Float64Array;

  constructor(blocks: Blocks) {
    this.blocks = blocks;
    this.container = new Float64Array(blocks.count);
  }

  /** `isSole` must mean that the way here from a global did not pass this block, or it could be cut off. */
  add(block: number, container: number, isSole: boolean): void {
    this.container[block] = isSole ? container : -container;
  }

  isBorrowed(from: number, to: number): boolean {
    const [owner, start] = [this.container[to], this.blocks.address[from]];
    if (owner <= 0 || owner === Math.abs(this.container[from])) return false;
    return owner < start || owner >= start + this.blocks.size[from];
  }
}
