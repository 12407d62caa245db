// Weights by function, or by line.
import { firstIndexes } from '../../models/columns.ts';
import { type Shape, shapeOf, totalsOf } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/** Both go by key. */
export interface KeyWeights<Weights = Record<number, number>> {
  self: Weights;
  total: Weights;
}

/** A key that is in a stack several times, as with recursion, counts once. */
export function keyWeights(
  { parent, item, firstChild, nextSibling }: Shape,
  keys: Keys,
  nodeSelf: Float64Array,
  nodeTotal: Float64Array,
): KeyWeights<Float64Array> {
  const [self, total] = [new Float64Array(keys.count), new Float64Array(keys.count)];
  const keyOf = keys.ofItem;
  const timesOpen = new Int32Array(keys.count);
  for (let node = firstChild[0]; node !== 0;) {
    const key = keyOf[item[node]];
    self[key] += nodeSelf[node];
    if (timesOpen[key]++ === 0) total[key] += nodeTotal[node];
    let next = nodeTotal[node] === 0 ? 0 : firstChild[node];
    for (; next === 0 && node !== 0; node = parent[node]) {
      timesOpen[keyOf[item[node]]]--;
      next = nextSibling[node];
    }
    node = next;
  }
  return { self, total };
}

export const NO_KEY = -1;

/** The same where few nodes have a key. `keyOf` goes by node. One pass in order finds the tree of just those. */
export function sparseKeyWeights(
  parent: Int32Array,
  keyOf: Int32Array,
  count: number,
  nodeSelf: Float64Array,
): KeyWeights<Float64Array> {
  const self = new Float64Array(count);
  // By node: the nearest one with a key, itself included, as a node of the small tree.
  const nearest = new Int32Array(parent.length);
  const [outer, key, below] = [[-1], [0], [0]];
  for (let node = 1; node < parent.length; node++) {
    let kept = nearest[parent[node]];
    if (keyOf[node] !== NO_KEY) {
      key.push(keyOf[node]);
      below.push(0);
      kept = outer.push(kept) - 1;
      self[keyOf[node]] += nodeSelf[node];
    }
    nearest[node] = kept;
    below[kept] += nodeSelf[node];
  }
  const [shape, weights] = [shapeOf(Int32Array.from(outer), Int32Array.from(key)), Float64Array.from(below)];
  const keys = { ofItem: firstIndexes(count), count };
  return { self, total: keyWeights(shape, keys, weights, totalsOf(shape.parent, weights)).total };
}
