// Semi-NCA (Georgiadis, Tarjan and Werneck, "Finding dominators in practice", 2006), without recursion.
// Vertices are numbered in depth-first order throughout, so an ancestor always has the smaller number.
import { type Column, IntList, release, sizeColumn } from '../models/columns.ts';
import { type Graph, ROOT } from '../models/heap.ts';

/**
 * The objects that can be reached, in preorder of their dominator tree. So the root is at position 0,
 * and what the object at `p` dominates lies from `p + 1` up to `end[p]`.
 */
export interface DominatorTree {
  object: Int32Array;
  /** The position of the immediate dominator. */
  parent: Int32Array;
  end: Int32Array;
}

interface Search {
  count: number;
  object: Int32Array;
  parent: Int32Array;
  /** So far, the smallest predecessor. */
  semi: Int32Array;
  /**
   * Predecessors with larger numbers, as linked lists: `lastLater[w]` is 0 or an index into `later`
   * just past a pair of predecessor and next index. Most objects have none, and cost nothing.
   */
  lastLater: Int32Array;
  later: Int32Array;
}

function depthFirst({ firstEdge, edgeTarget }: Graph): Search {
  const size = firstEdge.length - 1;
  const numberPlusOne = new Int32Array(size);
  const [object, parent, semi, lastLater, resumeAt] = Array.from({ length: 5 }, () => new Int32Array(size));
  const later = new IntList();
  numberPlusOne[ROOT] = 1;
  let count = 1;
  let depth = 0;
  let vertex = 0;
  let edge = firstEdge[ROOT];
  let lastEdge = firstEdge[ROOT + 1];
  for (;;) {
    if (edge === lastEdge) {
      if (depth === 0) break;
      vertex = parent[vertex];
      edge = resumeAt[--depth];
      lastEdge = firstEdge[object[vertex] + 1];
      continue;
    }
    const target = edgeTarget[edge++];
    if (target < 0) continue;
    const seen = numberPlusOne[target] - 1;
    if (seen < 0) {
      object[count] = target;
      parent[count] = semi[count] = vertex;
      numberPlusOne[target] = count + 1;
      resumeAt[depth++] = edge;
      vertex = count++;
      edge = firstEdge[target];
      lastEdge = firstEdge[target + 1];
    } else if (vertex < seen) {
      if (vertex < semi[seen]) semi[seen] = vertex;
    } else if (vertex > seen && semi[seen] !== 0) {
      later.push(vertex);
      later.push(lastLater[seen]);
      lastLater[seen] = later.length;
    }
  }
  release(numberPlusOne, resumeAt);
  return { count, object, parent, semi, lastLater, later: later.values };
}

function findSemidominators(
  { count, parent, semi, lastLater, later }: Search,
  ancestor: Int32Array,
  best: Int32Array,
): void {
  const path = new IntList();
  for (let vertex = count - 1; vertex > 0; vertex--) {
    let smallest = semi[vertex];
    for (let entry = lastLater[vertex]; entry !== 0 && smallest !== 0; entry = later[entry - 1]) {
      // The least semidominator on the way up from the predecessor, with that way compressed.
      let step = later[entry - 2];
      for (; ancestor[step] > vertex; step = ancestor[step]) path.push(step);
      while (path.length > 0) {
        const below = path.values[--path.length];
        if (best[step] < best[below]) best[below] = best[step];
        ancestor[below] = ancestor[step];
        step = below;
      }
      if (best[step] < smallest) smallest = best[step];
    }
    semi[vertex] = best[vertex] = smallest;
    ancestor[vertex] = parent[vertex];
  }
}

/**
 * Turns each parent into the immediate dominator: its nearest dominator that is not below the
 * semidominator. Skew-binary jump pointers keep that climb logarithmic; step by step it is quadratic
 * on a long list whose entries point at shared objects.
 */
function findDominators({ count, parent, semi }: Search, jump: Int32Array, depth: Int32Array): void {
  for (let vertex = 1; vertex < count; vertex++) {
    const limit = semi[vertex];
    let above = limit === 0 ? 0 : parent[vertex];
    while (above > limit) above = jump[above] > limit ? jump[above] : parent[above];
    parent[vertex] = above;
    depth[vertex] = depth[above] + 1;
    const first = jump[above];
    jump[vertex] = depth[above] - depth[first] === depth[first] - depth[jump[first]] ? jump[first] : above;
  }
}

export function dominatorTree(graph: Graph): DominatorTree {
  const search = depthFirst(graph);
  const { count, object, parent: dominator } = search;
  const first = new Int32Array(count);
  const second = new Int32Array(count);
  findSemidominators(search, first, second);
  findDominators(search, first, second);
  release(search.later);

  // From here on the scratch columns are reused, since fresh memory costs as much as the work.
  const subtreeSize = search.semi.fill(1);
  for (let vertex = count - 1; vertex > 0; vertex--) subtreeSize[dominator[vertex]] += subtreeSize[vertex];
  const tree = { object: first, parent: second, end: search.lastLater.subarray(0, count) };
  tree.object[0] = ROOT;
  tree.parent[0] = 0;
  tree.end[0] = count;
  // Once a vertex is placed, these two hold its position and the next free position below it.
  const position = dominator;
  const nextFree = subtreeSize;
  nextFree[0] = 1;
  for (let vertex = 1; vertex < count; vertex++) {
    const above = dominator[vertex];
    const at = nextFree[above];
    tree.object[at] = object[vertex];
    tree.parent[at] = position[above];
    tree.end[at] = nextFree[above] = at + subtreeSize[vertex];
    position[vertex] = at;
    nextFree[vertex] = at + 1;
  }
  release(object, position, nextFree);
  return tree;
}

/** For each position, the sizes of all that it dominates, itself included. `size` is by position too. */
export function retainedSizes({ parent }: DominatorTree, size: Column, totalSize: number): Column {
  const retained = sizeColumn(size.length, totalSize);
  retained.set(size);
  for (let at = size.length - 1; at > 0; at--) retained[parent[at]] += retained[at];
  return retained;
}
