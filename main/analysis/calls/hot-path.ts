// Where a call tree is first looked at: below the calls that nearly all samples share, and at its heaviest function.
import { newFloatColumn } from '../../models/columns.ts';
import type { WeightedTree } from '../weighted-tree.ts';
import type { Keys } from './call-tree.ts';

/** A few samples always come from start-up, or have stacks that were cut. */
const TRUNK_SHARE = 0.97;
/** Below the trunk, the heaviest calls are followed down to this share. */
const FOLLOWED_SHARE = 0.01;
/** Folding fewer calls than this gains too little room. */
const MIN_FOLDED = 3;

/** These go by item. */
export interface ItemRoles {
  /** It is a function of the program's own, to which the library code under it is charged. */
  isOwn(item: number): boolean;
  isIdle(item: number): boolean;
}

/** The node for a graph to start from: the end of the trunk, or above that if the program's own code would be lost. */
export function trunkEnd(tree: WeightedTree, roles: ItemRoles): number {
  const least = tree.total[0] * TRUNK_SHARE;
  const way: number[] = [];
  const followed = tree.total[0] * FOLLOWED_SHARE;
  const heaviestChild = (node: number): number | undefined =>
    tree.childrenOf(node, followed).find((child) => tree.total[child] >= followed);
  for (let node = heaviestChild(0); node !== undefined; node = heaviestChild(node)) way.push(node);
  const last = way.findLastIndex((node) => tree.total[node] >= least);
  const lastOwn = way.findLastIndex((node) => roles.isOwn(tree.item[node]));
  // Where that is on the trunk, its caller is shown too.
  const end = lastOwn >= 0 && lastOwn <= last ? lastOwn - 1 : last;
  return end >= MIN_FOLDED ? way[end] : 0;
}

function heaviestIndex(weights: Float64Array, fits: (index: number) => boolean = () => true): number | null {
  let [heaviest, most]: [number | null, number] = [null, 0];
  for (let index = 0; index < weights.length; index++)
    if (weights[index] > most && fits(index)) [heaviest, most] = [index, weights[index]];
  return heaviest;
}

/** The heaviest call of a function. */
export const heaviestCallOf = ({ item, total }: WeightedTree, keys: Keys, key: number): number | null =>
  heaviestIndex(total, (node) => keys.ofItem[item[node]] === key);

/**
 * Under `top`: the heaviest call of the program's function that weighs most with the library code that it calls.
 * Library code that none of those called stands for itself.
 */
export function hottestCall(tree: WeightedTree, keys: Keys, top: number, roles: ItemRoles): number | null {
  const { parent, item, self, total } = tree;
  // By node: the innermost of the program's, or else 0. -1 outside `top`.
  const owner = new Int32Array(parent.length).fill(-1);
  const byKey = newFloatColumn(keys.count);
  for (let node = Math.max(top, 1); node < parent.length; node++) {
    const outer = node === top || (parent[node] === 0 && top === 0) ? 0 : owner[parent[node]];
    if (outer < 0 || total[node] === 0) continue;
    owner[node] = roles.isOwn(item[node]) ? node : outer;
    if (self[node] === 0 || roles.isIdle(item[node])) continue;
    const charged = owner[node] || node;
    byKey[keys.ofItem[item[charged]]] += self[node];
  }
  const key = heaviestIndex(byKey);
  return heaviestIndex(total, (node) => owner[node] >= 0 && keys.ofItem[item[node]] === key);
}
