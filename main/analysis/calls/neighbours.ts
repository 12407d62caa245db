// The direct callers and callees of one function, wherever it is in the tree.
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';
import { NO_KEY, sparseKeyWeights } from './key-weights.ts';

/** By key: the weight of the samples in which it calls the function, or is called by it. Each counts once. */
export function neighbourWeights(
  { parent, item, self }: WeightedTree,
  { ofItem, count }: Keys,
  key: number,
): Record<'callers' | 'callees', Float64Array> {
  // Each call of interest takes the key of its other end.
  const [callers, callees] = [0, 1].map(() => new Int32Array(parent.length).fill(NO_KEY));
  for (let node = 1; node < parent.length; node++) {
    if (parent[node] === 0) continue;
    const own = ofItem[item[node]];
    const outer = ofItem[item[parent[node]]];
    if (own === key) callers[node] = outer;
    if (outer === key) callees[node] = own;
  }
  return {
    callers: sparseKeyWeights(parent, callers, count, self).total,
    callees: sparseKeyWeights(parent, callees, count, self).total,
  };
}
