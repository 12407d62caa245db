import { columnLike, IntList, newColumn, release } from '../models/columns.ts';
import { type Graph, ROOT, type Site } from '../models/heap.ts';
import { countWays, ONE } from '../models/referrers.ts';
import { TreeFolder } from './fold-tree.ts';

export interface ShortestPaths {
  /** By object: the one before it on a shortest path. */
  parent: Int32Array;
  /** By object: 0 for the root, and for what cannot be reached. */
  distance: Int32Array;
  /** The objects that can be reached, each after its parent. */
  order: Int32Array;
}

export interface PathOptions {
  /** No path passes through the members of these. */
  ignored?: ArrayLike<number>[];
  /** Weak edges, in order. Those that lead to what no strong path reaches are made strong in the graph. */
  lastResort?: Int32Array;
  /** As `countWays` gives them. They are changed, and then released. */
  ways?: Uint8Array;
}

/** In place of how many edges lead to an object. */
const CLOSED = 0;
const UNKNOWN = -1;

/**
 * Breadth first would leap about the whole heap at every step. But most objects have one referrer, and so
 * one path, and can be walked at once, depth first. Only shared ones wait their turn, queued by distance.
 */
class PathSearch {
  private readonly graph: Graph;
  private readonly parent: Int32Array;
  private readonly distance: Int32Array;
  private readonly order: Int32Array;
  private readonly ways: Uint8Array;
  /** For each distance, a linked list in `queued`: an index just past a pair of object and next index. */
  private readonly lastQueued: Int32Array;
  private readonly queued = new IntList();
  private readonly stack = new IntList();
  private count = 0;
  private furthest = 0;

  constructor(graph: Graph, ignored: ArrayLike<number>[], ways: Uint8Array) {
    const { firstEdge } = (this.graph = graph);
    const size = firstEdge.length - 1;
    [this.parent, this.distance, this.order] = [new Int32Array(size), newColumn(size), new Int32Array(size)];
    this.lastQueued = new Int32Array(size + 1);
    this.ways = ways;
    for (const set of ignored) for (let at = 0; at < set.length; at++) ways[set[at]] = CLOSED;
  }

  run(lastResort: Int32Array): ShortestPaths {
    this.walkFrom(ROOT);
    this.walkQueued();
    if (lastResort.length > 0) this.resortTo(lastResort);
    release(this.ways, this.lastQueued, this.queued.values);
    return { parent: this.parent, distance: this.distance, order: this.order.subarray(0, this.count) };
  }

  private resortTo(edges: Int32Array): void {
    const { distance, ways } = this;
    const { firstEdge, edgeTarget } = this.graph;
    for (let object = 0; object < ways.length; object++) if (distance[object] > 0) ways[object] = CLOSED;
    let from = ROOT;
    for (const edge of edges) {
      const target = ~edgeTarget[edge];
      if (target === ROOT || ways[target] === CLOSED) continue;
      edgeTarget[edge] = target;
      while (firstEdge[from + 1] <= edge) from++;
      const isReached = from === ROOT || (distance[from] > 0 && ways[from] === CLOSED);
      const further = distance[from] + 1;
      if (!isReached || (distance[target] !== 0 && distance[target] <= further)) continue;
      distance[target] = further;
      this.parent[target] = from;
      this.enqueue(target, further);
    }
    this.walkQueued();
  }

  private enqueue(object: number, steps: number): void {
    this.queued.pushPair(object, this.lastQueued[steps]);
    this.lastQueued[steps] = this.queued.length;
    this.furthest = Math.max(this.furthest, steps);
  }

  private walkQueued(): void {
    const { lastQueued, queued, distance } = this;
    for (let steps = 1; steps <= this.furthest; steps++) {
      for (let entry = lastQueued[steps]; entry !== 0; entry = queued.values[entry - 1]) {
        const object = queued.values[entry - 2];
        if (distance[object] === steps) this.walkFrom(object);
      }
      lastQueued[steps] = 0;
    }
  }

  private walkFrom(start: number): void {
    const { parent, distance, order, ways, stack } = this;
    const { firstEdge, edgeTarget } = this.graph;
    for (stack.push(start); stack.length > 0;) {
      const object = stack.values[--stack.length];
      const further = distance[object] + 1;
      order[this.count++] = object;
      for (let edge = firstEdge[object], last = firstEdge[object + 1]; edge < last; edge++) {
        const target = edgeTarget[edge];
        if (target <= ROOT || (distance[target] !== 0 && distance[target] <= further)) continue;
        if (ways[target] === CLOSED) continue;
        distance[target] = further;
        parent[target] = object;
        if (ways[target] === ONE) stack.push(target);
        else this.enqueue(target, further);
      }
    }
  }
}

/** Follows the strong edges of the graph. */
export function shortestPaths(
  graph: Graph,
  { ignored = [], lastResort = new Int32Array(0), ways = countWays(graph) }: PathOptions = {},
): ShortestPaths {
  return new PathSearch(graph, ignored, ways).run(lastResort);
}

/** Gives the edges the signs that they have for paths. Returns those that this made weak. */
export function signForPaths({ edgeTarget }: Graph, pathExceptions: Int32Array): Int32Array {
  for (const edge of pathExceptions) edgeTarget[edge] = ~edgeTarget[edge];
  return pathExceptions.filter((edge) => edgeTarget[edge] < 0);
}

/** By object: a number that is equal for objects whose shortest paths are alike once runs are folded. It uses up `order`. */
export function pathShapes({ parent, order }: ShortestPaths, sites: Site[], site: Int32Array): Int32Array {
  const folder = new TreeFolder(sites);
  const shape = columnLike(parent, parent.length, order).fill(UNKNOWN);
  const above = new IntList();
  shape[ROOT] = 0;
  // The order of the search leaps about, while most objects are numbered soon after their parents.
  for (let start = 1; start < shape.length; start++) {
    if (shape[start] !== UNKNOWN) continue;
    let object = start;
    for (; shape[parent[object]] === UNKNOWN; object = parent[object]) above.push(object);
    for (; ; object = above.values[--above.length]) {
      const entry = folder.enter(shape[parent[object]], site[object]);
      shape[object] = folder.entryGroup.values[entry];
      if (above.length === 0) break;
    }
  }
  return shape;
}
