import { type Buckets, IntList, newColumn, newColumns } from '../models/columns.ts';
import { type Graph, ROOT, type Site } from '../models/heap.ts';
import { TreeFolder } from './fold-tree.ts';

export interface ShortestPaths {
  /** By object: the one before it on a shortest path. */
  parent: Int32Array;
  /** By object: 0 for the root, and for what cannot be reached. */
  distance: Int32Array;
  /** The objects that can be reached, each after its parent. */
  order: Int32Array;
}

/**
 * Follows the edges that keep objects alive, never through an `ignored` object.
 *
 * Breadth first would leap about the whole heap at every step. But most objects have one referrer, and so
 * one path, and can be walked at once, depth first. Only shared ones wait their turn, queued by distance.
 */
export function shortestPaths(
  { firstEdge, edgeTarget }: Graph,
  referrers: Buckets,
  ignored: Iterable<number> = [],
): ShortestPaths {
  const size = firstEdge.length - 1;
  const [parent, distance, order] = newColumns(3, size);
  const firstReferrer = referrers.first;
  // For each distance, a linked list in `queued`: an index just past a pair of object and next index.
  const lastQueued = new Int32Array(size + 1);
  const [queued, stack] = [new IntList(), new IntList()];
  for (const object of ignored) distance[object] = -1;
  let count = 0;
  let furthest = 0;

  const walkFrom = (start: number): void => {
    for (stack.push(start); stack.length > 0;) {
      const object = stack.values[--stack.length];
      const further = distance[object] + 1;
      order[count++] = object;
      for (let edge = firstEdge[object], last = firstEdge[object + 1]; edge < last; edge++) {
        const target = edgeTarget[edge];
        if (target <= ROOT || (distance[target] !== 0 && distance[target] <= further)) continue;
        distance[target] = further;
        parent[target] = object;
        if (firstReferrer[target + 1] - firstReferrer[target] === 1) stack.push(target);
        else {
          queued.pushPair(target, lastQueued[further]);
          lastQueued[further] = queued.length;
          furthest = Math.max(furthest, further);
        }
      }
    }
  };

  walkFrom(ROOT);
  for (let steps = 1; steps <= furthest; steps++) {
    for (let entry = lastQueued[steps]; entry !== 0; entry = queued.values[entry - 1]) {
      const object = queued.values[entry - 2];
      if (distance[object] === steps) walkFrom(object);
    }
  }
  for (const object of ignored) distance[object] = 0;
  return { parent, distance, order: order.subarray(0, count) };
}

/** By object: a number that is equal for objects whose shortest paths are alike once runs are folded. */
export function pathShapes({ parent, order }: ShortestPaths, sites: Site[], site: Int32Array): Int32Array {
  const folder = new TreeFolder(sites);
  const shape = newColumn(parent.length);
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
  const first = newColumn(size + 1);
  for (let edge = 0; edge < edgeTarget.length; edge++) if (edgeTarget[edge] >= 0) first[edgeTarget[edge]]++;
  for (let object = 0; object < size; object++) first[object + 1] += first[object];
  const members = newColumn(first[size]);
  for (let object = size - 1, edge = edgeTarget.length - 1; object >= 0; object--) {
    for (; edge >= firstEdge[object]; edge--)
      if (edgeTarget[edge] >= 0) members[--first[edgeTarget[edge]]] = object;
  }
  return { first, members };
}
