// Semi-NCA (Georgiadis, Tarjan and Werneck, "Finding dominators in practice", 2006), without recursion.
// Vertices are numbered in depth-first order throughout, so an ancestor always has the smaller number.
import { InputError } from '../../shared/input/problems.ts';
import {
  type Column,
  columnLike,
  IntList,
  newColumn,
  newColumns,
  release,
  sizeColumn,
} from '../models/columns.ts';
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

/** Just under Electron's 2 GiB. Room that is never written takes no memory. */
const MAX_COLUMN_LENGTH = 2 ** 29 - 2 ** 20;

interface Search {
  count: number;
  object: Int32Array;
  parent: Int32Array;
  /** So far, the smallest predecessor. */
  semi: Int32Array;
  /** Predecessors with larger numbers: those of `w` start at `firstLater[w]` and end where the next start. */
  firstLater: Int32Array;
  later: Int32Array;
}

/**
 * Stacks the edges, not the vertices, so that going back touches no memory of the graph, and an importer
 * that traces with a stack has numbered the objects in nearly this order. Edges outside the tree are
 * only noted, and sorted out afterwards, when the reads that they need do not wait for each other.
 */
function depthFirst({ firstEdge, edgeTarget }: Graph): Search {
  const size = firstEdge.length - 1;
  const numberPlusOne = newColumn(size);
  const [object, parent, semi] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
  const stack = new IntList(Math.min(2 * edgeTarget.length, MAX_COLUMN_LENGTH / 2));
  // For each vertex that has any: the earlier vertices that it points to, and then its own complement.
  const backwards = new Int32Array(Math.min(edgeTarget.length + size, MAX_COLUMN_LENGTH));
  let length = 0;
  let count = 0;
  stack.pushPair(0, ROOT);
  while (stack.length > 0) {
    const next = stack.values[--stack.length];
    const from = stack.values[--stack.length];
    const known = numberPlusOne[next] - 1;
    if (known >= 0) {
      if (from < semi[known]) semi[known] = from;
      continue;
    }
    const vertex = count++;
    numberPlusOne[next] = count;
    object[vertex] = next;
    parent[vertex] = semi[vertex] = from;
    const before = length;
    for (let edge = firstEdge[next], last = firstEdge[next + 1]; edge < last; edge++) {
      const target = edgeTarget[edge];
      if (target < 0) continue;
      const seen = numberPlusOne[target];
      if (seen === 0) stack.pushPair(vertex, target);
      else if (seen !== count) backwards[length++] = seen - 1;
    }
    if (length > before) backwards[length++] = ~vertex;
  }
  if (length > backwards.length) throw new InputError('the heap has too many references to shared objects.');
  release(stack.values);
  const firstLater = numberPlusOne.fill(0);
  return {
    count,
    object,
    parent,
    semi,
    firstLater,
    later: byTarget(backwards.subarray(0, length), firstLater),
  };
}

/** Puts each vertex's later predecessors side by side: a shared object can have millions, and a list would leap about. */
function byTarget(backwards: Int32Array, firstLater: Int32Array): Int32Array {
  for (let at = 0; at < backwards.length; at++) if (backwards[at] >= 0) firstLater[backwards[at]]++;
  let total = 0;
  for (let vertex = 0; vertex < firstLater.length; vertex++) firstLater[vertex] = total += firstLater[vertex];
  const later = newColumn(total);
  for (let at = backwards.length - 1, from = 0; at >= 0; at--) {
    const entry = backwards[at];
    if (entry < 0) from = ~entry;
    else later[--firstLater[entry]] = from;
  }
  release(backwards);
  return later;
}

function findSemidominators(
  { count, parent, semi, firstLater, later }: Search,
  ancestor: Int32Array,
  best: Int32Array,
): void {
  const path = new IntList();
  for (let vertex = count - 1, end = later.length; vertex > 0; end = firstLater[vertex--]) {
    let smallest = semi[vertex];
    for (let entry = firstLater[vertex]; entry < end && smallest !== 0; entry++) {
      // The least semidominator on the way up from the predecessor, with that way compressed.
      let step = later[entry];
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

/** `spare` has three columns that were needed on the way. */
export function dominatorTree(graph: Graph): DominatorTree & { spare: Int32Array[] } {
  const search = depthFirst(graph);
  const { count, object, parent: dominator } = search;
  const [first, second] = newColumns(2, count);
  findSemidominators(search, first, second);
  findDominators(search, first, second);
  release(search.later);

  // From here on the scratch columns are reused, since fresh memory costs as much as the work.
  const subtreeSize = search.semi.fill(1);
  for (let vertex = count - 1; vertex > 0; vertex--) subtreeSize[dominator[vertex]] += subtreeSize[vertex];
  const tree = { object: first, parent: second, end: search.firstLater.subarray(0, count) };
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
  return { ...tree, spare: [object, position, nextFree] };
}

/** For each position, the sizes of all that it dominates, itself included. `size` is by position too. */
export function retainedSizes(
  { parent }: DominatorTree,
  size: Column,
  totalSize: number,
  spare?: Column,
): Column {
  const retained = columnLike(sizeColumn(0, totalSize), size.length, spare);
  retained.set(size);
  for (let at = size.length - 1; at > 0; at--) retained[parent[at]] += retained[at];
  return retained;
}
