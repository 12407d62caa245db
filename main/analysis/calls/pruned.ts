// Extracts the small subtree that one thread's samples touch. With thousands of threads, weighing the whole tree
// for each would take quadratic time.
import { firstIndexes } from '../../models/columns.ts';
import { type Shape, shapeOf, WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';
import { type KeyWeights, keyWeights } from './key-weights.ts';

/** Its nodes, items and keys are numbered anew, in the order that they had. */
export interface Pruned {
  shape: Shape;
  tree: WeightedTree;
  keys: Keys;
  /** What each item and each key is in the whole tree. */
  wholeItem: Int32Array;
  wholeKey: Int32Array;
}

function renumbered(values: Iterable<number>): [sorted: Int32Array, numberOf: (value: number) => number] {
  const sorted = Int32Array.from(new Set(values)).sort();
  const numbers = new Map(Array.from(sorted, (value, number) => [value, number]));
  return [sorted, (value) => numbers.get(value) ?? value];
}

/** The part of a tree that leads to the nodes in `weights`. Null if that has more than `maxNodes`. */
export function pruned(
  whole: Shape,
  { ofItem }: Keys,
  weights: Map<number, number>,
  maxNodes: number,
): Pruned | null {
  const kept = new Set([0]);
  for (const leaf of weights.keys()) {
    for (let node = leaf; !kept.has(node); node = whole.parent[node]) kept.add(node);
    if (kept.size > maxNodes) return null;
  }
  const [nodes, nodeNumber] = renumbered(kept);
  const wholeItem = nodes.map((node) => whole.item[node]);
  const [wholeKey, keyNumber] = renumbered(wholeItem.map((item) => ofItem[item]));
  const shape = shapeOf(
    nodes.map((node) => nodeNumber(whole.parent[node])),
    firstIndexes(nodes.length),
  );
  const self = Float64Array.from(nodes, (node) => weights.get(node) ?? 0);
  const keys = { ofItem: wholeItem.map((item) => keyNumber(ofItem[item])), count: wholeKey.length };
  return { shape, tree: new WeightedTree(shape, self, true), keys, wholeItem, wholeKey };
}

/** By the whole tree's keys, of which `keys` lists those that it has. */
export function prunedKeyWeights({ shape, tree, keys, wholeKey }: Pruned): KeyWeights & { keys: Int32Array } {
  const { self, total } = keyWeights(shape, keys, tree.self, tree.total);
  const byKey = (weights: Float64Array): Record<number, number> =>
    Object.fromEntries(Array.from(wholeKey, (key, number) => [key, weights[number]]));
  return { keys: wholeKey, self: byKey(self), total: byKey(total) };
}
