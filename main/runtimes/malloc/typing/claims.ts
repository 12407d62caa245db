// Which of the pointers to a block decides its type.
import { newColumn } from '../../../models/columns.ts';
import { UNTYPED } from '../block-types.ts';
import { type Layout, startsWith } from './layouts.ts';
import { NO_SHAPE, type Shapes } from './shapes.ts';

/** A stronger claim replaces a weaker one. */
export const CLAIM = {
  none: 0,
  /** A plain pointer, to an array or to the first part of something larger. */
  vague: 1,
  /** A plain pointer, to a block that is a little larger than its type needs. */
  loose: 2,
  /** A plain pointer, to a block of just the size. */
  exact: 3,
  /** Plain pointers that contradict each other, so one of them is stale. */
  disputed: 4,
  /** Its own vtable. */
  dynamic: 5,
  /** The container or box that allocated it. */
  owned: 6,
} as const;

export class Claims {
  /** These two are by block. */
  readonly strength: Uint8Array;
  readonly shape: Int32Array;
  private readonly shapes: Shapes;

  constructor(blockCount: number, shapes: Shapes) {
    this.strength = new Uint8Array(blockCount).fill(0);
    this.shape = newColumn(blockCount);
    this.shapes = shapes;
  }

  set(block: number, strength: number, shape: number): void {
    this.strength[block] = strength;
    this.shape[block] = shape;
  }

  /** For a plain pointer whose type fits the block. Says whether that is its type now, and was not before. */
  point(block: number, layout: Layout, isExact: boolean): boolean {
    const earlier = this.strength[block] > CLAIM.vague ? this.shapes.all[this.shape[block]].layout : null;
    if (earlier && (earlier === layout || startsWith(earlier, layout))) return false;
    if (earlier && !startsWith(layout, earlier)) {
      this.set(block, CLAIM.disputed, NO_SHAPE);
      return false;
    }
    this.set(block, isExact ? CLAIM.exact : CLAIM.loose, this.shapes.value(layout));
    return true;
  }

  /**
   * Writes the types into the graph's column. malloc rounds up by a further step only now and then, so where
   * most blocks of a type are too large, they are of another type that starts with it.
   */
  settle(type: Int32Array): void {
    const [{ strength, shape }, { all }] = [this, this.shapes];
    const lead = new Int32Array(all.length);
    for (let block = 0; block < type.length; block++)
      if (strength[block] >= CLAIM.loose) lead[shape[block]] += strength[block] === CLAIM.loose ? -1 : 1;
    for (let block = 0; block < type.length; block++) {
      if (shape[block] === NO_SHAPE) continue;
      const isDoubtful = strength[block] === CLAIM.loose && lead[shape[block]] < 0;
      type[block] = isDoubtful ? UNTYPED : all[shape[block]].type;
    }
  }
}
