import type { Buckets } from '../models/columns.ts';
import { type Graph, ROOT, type Site } from '../models/heap.ts';
import { TreeFolder } from './fold-tree.ts';

export interface ShortestPaths {
  /** By object: the one before it on a shortest path. */
  parent: Int32Array;
  /** By object: 0 for the root, and for what cannot be reached. */
  distance: Int32Array;
  /** The objects that can be reached, nearest first. */
  order: Int32Array;
}

/** Breadth first over the edges that keep objects alive, never through an `ignored` object. */
export function shortestPaths(
  { firstEdge, edgeTarget }: Graph,
  ignored: Iterable<number> = [],
): ShortestPaths {
  const size = firstEdge.length - 1;
  const [parent, distance, order] = Array.from({ length: 3 }, () => new Int32Array(size));
  for (const object of ignored) distance[object] = -1;
  let count = 1;
  for (let next = 0; next < count; next++) {
    const object = order[next];
    const further = distance[object] + 1;
    for (let edge = firstEdge[object], last = firstEdge[object + 1]; edge < last; edge++) {
      const target = edgeTarget[edge];
      if (target <= ROOT || distance[target] !== 0) continue;
      distance[target] = further;
      parent[target] = object;
      order[count++] = target;
    }
  }
  for (const object of ignored) distance[object] = 0;
  return { parent, distance, order: order.subarray(0, count) };
}

/** By object: a number that is equal for objects whose shortest paths are alike once runs are folded. */
export function pathShapes({ parent, order }: ShortestPaths, sites: Site[], site: Int32Array): Int32Array {
  const folder = new TreeFolder(sites);
  const shape = new Int32Array(parent.length);
  for (let next = 1; next < order.length; next++) {
    const object = order[next];
    const entry = folder.enter(shape[parent[object]], site[object]);
    shape[object] = folder.entryGroup.values[entry];
  }
  return shape;
}

/** For each object, the objects that keep it alive directly: once for each edge. */
export function referrersOf({ firstEdge, edgeTarget }: Graph): Buckets {
  const size = firstEdge.length - 1;
  const first = new Int32Array(size + 1);
  for (let edge = 0; edge < edgeTarget.length; edge++) if (edgeTarget[edge] >= 0) first[edgeTarget[edge]]++;
  for (let object = 0; object < size; object++) first[object + 1] += first[object];
  const members = new Int32Array(first[size]);
  for (let object = size - 1, edge = edgeTarget.length - 1; object >= 0; object--) {
    for (; edge >= firstEdge[object]; edge--)
      if (edgeTarget[edge] >= 0) members[--first[edgeTarget[edge]]] = object;
  }
  return { first, members };
}
