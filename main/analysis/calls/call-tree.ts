// Merges the calls of a tree by function. No weights come into it, so one tree serves every thread and time range.
import { bucketed } from '../../models/columns.ts';
import type { Shape } from '../weighted-tree.ts';

/** Items with one key are of one function. */
export interface Keys {
  ofItem: Int32Array;
  count: number;
}

export interface Reshaped {
  shape: Shape;
  /** By old node: the new one that takes its weight, or `NOWHERE`. */
  target: Int32Array;
}

export const NOWHERE = -1;

/**
 * Makes one node of the children that have one parent and one key. A node whose parent is `NOWHERE` is left out.
 * It goes level by level, so that all children of a new node are seen together and need no hashing.
 */
export function mergeSiblings(oldParent: Int32Array, oldItem: Int32Array, keys: Keys): Reshaped {
  const { length } = oldParent;
  const { first, members } = bucketed(oldParent, length);
  const [parent, item] = [new Int32Array(length), new Int32Array(length)];
  const firstChild = new Int32Array(length + 1);
  const target = new Int32Array(length).fill(NOWHERE);
  // The old nodes of each new one are a linked list, which 0 ends.
  const [firstOld, nextOld] = [new Int32Array(length), new Int32Array(length)];
  const latestWithKey = new Int32Array(keys.count);
  const keyOf = keys.ofItem;
  [parent[0], item[0], target[0]] = [NOWHERE, oldItem[0], 0];
  let count = 1;
  for (let node = 0; node < count; node++) {
    const eldest = (firstChild[node] = count);
    let old = firstOld[node];
    do {
      for (let at = first[old]; at < first[old + 1]; at++) {
        const oldChild = members[at];
        const key = keyOf[oldItem[oldChild]];
        let child = latestWithKey[key];
        if (child < eldest) {
          child = latestWithKey[key] = count++;
          parent[child] = node;
          item[child] = oldItem[oldChild];
        }
        nextOld[oldChild] = firstOld[child];
        firstOld[child] = oldChild;
        target[oldChild] = child;
      }
      old = nextOld[old];
    } while (old !== 0);
  }
  firstChild[count] = count;
  // Children are neighbours, so the list of them is that of all nodes. It takes over a column that is done with.
  for (let node = 0; node < count; node++) firstOld[node] = node;
  const children = { first: firstChild.subarray(0, count + 1), members: firstOld.subarray(0, count) };
  return { shape: { parent: parent.subarray(0, count), item: item.subarray(0, count), children }, target };
}

/** Gives each merged node the item of the heaviest node that went into it. */
export function keepHeaviestItems(
  { shape, target }: Reshaped,
  oldItem: Int32Array,
  oldTotal: Float64Array,
): void {
  const heaviest = new Float64Array(shape.item.length);
  for (let old = 0; old < target.length; old++) {
    if (oldTotal[old] <= heaviest[target[old]]) continue;
    heaviest[target[old]] = oldTotal[old];
    shape.item[target[old]] = oldItem[old];
  }
}

/** The weights of old nodes, added up by new node. */
export function moved(weight: Float64Array, target: Int32Array, length: number): Float64Array {
  const sums = new Float64Array(length);
  for (let old = 0; old < target.length; old++) if (target[old] !== NOWHERE) sums[target[old]] += weight[old];
  return sums;
}
