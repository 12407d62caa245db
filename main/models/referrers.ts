// What refers to each object, once for each strong edge. Nearly all objects have one referrer, so only the others have lists.
import type { ObjectIndex } from '../../shared/contract.ts';
import { type Buckets, IntList, newColumn, release } from './columns.ts';
import { type Graph, ROOT } from './heap.ts';

export interface Referrers extends Buckets {
  /** By object whose bucket is empty: its one referrer, or -1. */
  sole: Int32Array;
}

export function referrerCount({ first, sole }: Referrers, object: ObjectIndex): number {
  return first[object + 1] - first[object] || Number(object !== ROOT && sole[object] >= 0);
}

/** They ascend. */
export function referrerAt(
  { first, members, sole }: Referrers,
  object: ObjectIndex,
  index: number,
): ObjectIndex {
  return first[object + 1] === first[object] ? sole[object] : members[first[object] + index];
}

export function referrersTo(referrers: Referrers, object: ObjectIndex): Int32Array {
  const { first, members, sole } = referrers;
  return first[object + 1] === first[object]
    ? sole.subarray(object, object + referrerCount(referrers, object))
    : members.subarray(first[object], first[object + 1]);
}

/** What `countWays` gives for an object. */
export const [ONE, SEVERAL] = [1, 2];

/** By object: how many edges of either sign lead to it, up to `SEVERAL`. */
export function countWays({ firstEdge, edgeTarget }: Graph): Uint8Array {
  const ways = new Uint8Array(firstEdge.length - 1).fill(0);
  for (let edge = 0; edge < edgeTarget.length; edge++) {
    const target = edgeTarget[edge] ^ (edgeTarget[edge] >> 31);
    if (ways[target] < SEVERAL) ways[target]++;
  }
  ways[ROOT] = SEVERAL;
  return ways;
}

function soleReferrers({ firstEdge, edgeTarget }: Graph): Int32Array {
  const sole = new Int32Array(firstEdge.length - 1).fill(-1);
  for (let object = 0; object < sole.length; object++)
    for (let edge = firstEdge[object]; edge < firstEdge[object + 1]; edge++)
      if (edgeTarget[edge] >= 0) sole[edgeTarget[edge]] = object;
  return sole;
}

/** The parents on shortest paths serve as `sole`, if every object has a path. */
export function findReferrers(graph: Graph, sole = soleReferrers(graph), ways = countWays(graph)): Referrers {
  const { firstEdge, edgeTarget } = graph;
  const [first, sharedEdges] = [newColumn(ways.length + 1), new IntList(edgeTarget.length)];
  for (let edge = 0; edge < edgeTarget.length; edge++) {
    const target = edgeTarget[edge];
    if (target < 0 || ways[target] !== SEVERAL) continue;
    first[target]++;
    sharedEdges.push(edge);
  }
  for (let object = 0; object < ways.length; object++) first[object + 1] += first[object];
  const members = newColumn(sharedEdges.length);
  for (let at = sharedEdges.length - 1, object = ways.length - 1; at >= 0; at--) {
    const edge = sharedEdges.values[at];
    while (firstEdge[object] > edge) object--;
    members[--first[edgeTarget[edge]]] = object;
  }
  release(sharedEdges.values);
  return { first, members, sole };
}
