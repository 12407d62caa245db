// Weights by function, or by line.
import type { Shape } from '../weighted-tree.ts';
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
