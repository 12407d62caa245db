// Weights by function, or by line.
import type { Shape } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/** Both go by key. */
export interface KeyWeights {
  self: Float64Array;
  total: Float64Array;
}

/** A key that is in a stack several times, as with recursion, counts once. */
export function keyWeights(
  { parent, item, children: { first, members } }: Shape,
  keys: Keys,
  nodeSelf: Float64Array,
  nodeTotal: Float64Array,
): KeyWeights {
  const [self, total] = [new Float64Array(keys.count), new Float64Array(keys.count)];
  const keyOf = keys.ofItem;
  const timesOpen = new Int32Array(keys.count);
  const nextChild = first.slice();
  for (let node = 0; node >= 0;) {
    if (nextChild[node] === first[node + 1]) {
      timesOpen[keyOf[item[node]]]--;
      node = parent[node];
      continue;
    }
    const child = members[nextChild[node]++];
    if (nodeTotal[child] === 0 && nodeSelf[child] === 0) continue;
    const key = keyOf[item[child]];
    self[key] += nodeSelf[child];
    if (timesOpen[key]++ === 0) total[key] += nodeTotal[child];
    node = child;
  }
  return { self, total };
}
