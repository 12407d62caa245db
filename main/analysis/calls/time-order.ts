// One thread's samples side by side. A box is an unbroken run of the samples that pass through one node.
import type { Bounds, BoxVisitor } from '../tree.ts';
import { NOWHERE } from './call-tree.ts';

/** Where each sample lies along the graph. They are in order, and do not overlap. */
export interface Places {
  start: Float64Array;
  end: Float64Array;
}

/** The median is taken from about this many intervals. */
const MEASURED_INTERVALS = 1000;

function usualInterval(time: Float64Array): number {
  const intervals: number[] = [];
  for (let at = 1; at < time.length; at += Math.ceil(time.length / MEASURED_INTERVALS))
    if (time[at] > time[at - 1]) intervals.push(time[at] - time[at - 1]);
  return intervals.sort((a, b) => a - b).at(intervals.length >> 1) ?? 1;
}

/** A sample lasts for its duration, or without one for the usual interval. A gap that is only jitter is closed. */
export function placesInTime(time: Float64Array, duration: Float64Array | null): Places {
  const interval = usualInterval(time);
  const end = new Float64Array(time.length);
  for (let at = 0; at < time.length; at++) {
    const length = Math.max(0, duration ? duration[at] : interval);
    const next = at + 1 < time.length ? time[at + 1] : Infinity;
    end[at] = next - time[at] <= length + Math.min(length, interval) / 2 ? next : time[at] + length;
  }
  return { start: time, end };
}

export function placesEndToEnd(weight: Float64Array): Places {
  const edges = new Float64Array(weight.length + 1);
  for (let at = 0; at < weight.length; at++) edges[at + 1] = edges[at] + Math.max(0, weight[at]);
  return { start: edges.subarray(0, -1), end: edges.subarray(1) };
}

/** The same samples are a run at each depth from `shallowest` to `deepest`; `node` is that of the last of them. */
type RunVisitor = (start: number, end: number, shallowest: number, deepest: number, node: number) => void;

export class TimeOrder {
  private readonly parent: Int32Array;
  private readonly depth: Int32Array;
  private readonly nodes: Int32Array;
  private readonly places: Places;
  /** By sample: down to what depth its stack continues that of the sample before. One more, 0, ends them all. */
  private readonly shared: Int32Array;

  /** `nodes` goes by sample, and is taken over. */
  constructor(parent: Int32Array, nodes: Int32Array, places: Places) {
    this.parent = parent;
    this.nodes = nodes;
    this.places = places;
    const depth = (this.depth = new Int32Array(parent.length));
    for (let node = 1; node < parent.length; node++) depth[node] = depth[parent[node]] + 1;
    this.shared = new Int32Array(nodes.length + 1);
    for (let at = 0; at < nodes.length; at++) {
      if (nodes[at] === NOWHERE) nodes[at] = 0;
      if (at === 0 || places.start[at] > places.end[at - 1]) continue;
      let one = nodes[at - 1];
      let other = nodes[at];
      // Parents come before their children, so the later node cannot be the common ancestor.
      while (one !== other) {
        if (one > other) one = parent[one];
        else other = parent[other];
      }
      this.shared[at] = depth[one];
    }
  }

  /**
   * Visits the boxes below the root. Of those narrower than `minWidth`, the ones on a grid of that spacing stand
   * for the rest, so that a busy stretch does not look empty. Returns whether more lie below the last row.
   */
  layOut({ from, to, minWidth, lastRow }: Bounds, visit: BoxVisitor): boolean {
    let goesDeeper = false;
    this.visitRuns((start, end, shallowest, deepest, last) => {
      if (end <= from || start >= to || end === start) return;
      if (end - start < minWidth && Math.floor(start / minWidth) === Math.floor(end / minWidth)) return;
      goesDeeper ||= deepest > lastRow;
      if (shallowest > lastRow) return;
      let node = this.ancestor(last, Math.min(deepest, lastRow));
      for (; this.depth[node] >= shallowest; node = this.parent[node])
        visit(node, this.depth[node], start, end - start);
    });
    return goesDeeper;
  }

  /** A node's longest run, cut to `from` and `to`. */
  longestRun(node: number, from: number, to: number): { start: number; end: number } | null {
    const depth = this.depth[node];
    const best = { start: 0, end: 0 };
    this.visitRuns((runStart, runEnd, shallowest, deepest, last) => {
      if (depth < shallowest || depth > deepest) return;
      const [start, end] = [Math.max(runStart, from), Math.min(runEnd, to)];
      if (end - start > best.end - best.start && this.ancestor(last, depth) === node)
        Object.assign(best, { start, end });
    });
    return best.end > best.start ? best : null;
  }

  private ancestor(node: number, depth: number): number {
    let step = node;
    while (this.depth[step] > depth) step = this.parent[step];
    return step;
  }

  private visitRuns(visit: RunVisitor): void {
    const { nodes, shared, depth } = this;
    const { start, end } = this.places;
    // The runs that are open, outermost first: the depth that each reaches down to, and its first sample.
    const [reach, first] = [[0], [0]];
    let top = 0;
    for (let at = 0; at <= nodes.length; at++) {
      while (reach[top] > shared[at]) {
        const above = Math.max(reach[top - 1], shared[at]);
        visit(start[first[top]], end[at - 1], above + 1, reach[top], nodes[at - 1]);
        if (above === reach[top - 1]) top--;
        else reach[top] = above;
      }
      if (at === nodes.length || depth[nodes[at]] === reach[top]) continue;
      reach[++top] = depth[nodes[at]];
      first[top] = at;
    }
  }
}
