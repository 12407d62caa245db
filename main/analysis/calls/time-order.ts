// One thread's samples side by side. A box is an unbroken run of the samples that pass through one node.
import { firstIndex } from '../../../shared/search.ts';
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

/** The samples from `first` to `last` are a run at each depth from `shallowest` to `deepest`. */
type RunVisitor = (first: number, last: number, shallowest: number, deepest: number) => void;

function depthsOf(parent: Int32Array): Int32Array {
  const depth = new Int32Array(parent.length);
  for (let node = 1; node < parent.length; node++)
    depth[node] = (parent[node] === node ? 0 : depth[parent[node]]) + 1;
  return depth;
}

const BLOCK_BITS = 7;
const BLOCK_MASK = (1 << BLOCK_BITS) - 1;

export class TimeOrder {
  private readonly parent: Int32Array;
  private readonly depth: Int32Array;
  private readonly nodes: Int32Array;
  private readonly target: Int32Array | null;
  private readonly places: Places;
  /** By sample: down to what depth its stack continues that of the sample before. One more, 0, ends them all. */
  private readonly shared: Int32Array;
  /** The least of those in each block of samples, so that a long run is not gone through. */
  private readonly leastShared: Int32Array;

  /** `nodes` goes by sample, and `target` leads from those to the nodes of `parent` if they differ. */
  constructor(parent: Int32Array, nodes: Int32Array, target: Int32Array | null, places: Places) {
    this.parent = parent;
    this.nodes = nodes;
    this.target = target;
    this.places = places;
    this.depth = depthsOf(parent);
    this.shared = new Int32Array(nodes.length + 1);
    this.leastShared = new Int32Array((nodes.length >> BLOCK_BITS) + 1);
    for (let block = 0; block < this.leastShared.length; block++) this.findShared(block);
  }

  /**
   * Visits the boxes below the root. Of those narrower than `minWidth`, the ones on a grid of that spacing stand
   * for the rest, so that a busy stretch does not look empty. Returns whether more lie below the last row.
   */
  layOut({ from, to, minWidth, lastRow }: Bounds, visit: BoxVisitor): boolean {
    const { start, end } = this.places;
    let goesDeeper = false;
    this.visitRuns(from, to, minWidth, (first, last, shallowest, deepest) => {
      goesDeeper ||= deepest > lastRow;
      if (shallowest > lastRow) return;
      let node = this.ancestor(this.nodeOf(last), Math.min(deepest, lastRow));
      for (; this.depth[node] >= shallowest; node = this.parent[node])
        visit(node, this.depth[node], start[first], end[last] - start[first]);
    });
    return goesDeeper;
  }

  /** A node's longest run, cut to `from` and `to`. */
  longestRun(node: number, from: number, to: number): { start: number; end: number } | null {
    const depth = this.depth[node];
    const best = { start: 0, end: 0 };
    this.visitRuns(from, to, 0, (first, last, shallowest, deepest) => {
      if (depth < shallowest || depth > deepest) return;
      const [start, end] = [Math.max(this.places.start[first], from), Math.min(this.places.end[last], to)];
      if (end - start > best.end - best.start && this.ancestor(this.nodeOf(last), depth) === node)
        Object.assign(best, { start, end });
    });
    return best.end > best.start ? best : null;
  }

  /** One that has been dropped has the root. */
  private nodeOf(sample: number): number {
    const node = this.target === null ? this.nodes[sample] : this.target[this.nodes[sample]];
    return node === NOWHERE ? 0 : node;
  }

  private findShared(block: number): void {
    const { parent, depth, shared } = this;
    const { start, end } = this.places;
    const first = block << BLOCK_BITS;
    const limit = Math.min(first + BLOCK_MASK + 1, start.length);
    let least = first + BLOCK_MASK < limit ? depth.length : 0;
    for (let at = first, before = first === 0 ? 0 : this.nodeOf(first - 1); at < limit; at++) {
      let one = at > 0 && start[at] <= end[at - 1] ? before : 0;
      let other = (before = this.nodeOf(at));
      // Parents come before their children, so the later node cannot be the common ancestor.
      while (one !== other && one !== 0) {
        if (one > other) one = parent[one];
        else other = parent[other];
      }
      least = Math.min(least, (shared[at] = depth[one]));
    }
    this.leastShared[block] = least;
  }

  /** The nearest sample from `at` on, in a direction, that shares less than a depth. It may stop anywhere past `limit`. */
  private breakFrom(at: number, direction: 1 | -1, limit: number, depth: number): number {
    let sample = at;
    while ((limit - sample) * direction >= 0 && this.shared[sample] >= depth) {
      if (this.leastShared[sample >> BLOCK_BITS] >= depth)
        sample = direction > 0 ? sample | BLOCK_MASK : sample & ~BLOCK_MASK;
      sample += direction;
    }
    return sample;
  }

  private ancestor(node: number, depth: number): number {
    let step = node;
    while (this.depth[step] > depth) step = this.parent[step];
    return step;
  }

  /** The samples between `from` and `to` that are on a grid; all of them if its spacing is 0. */
  private samplesOnGrid(from: number, to: number, spacing: number): number[] {
    const { start, end } = this.places;
    const chosen: number[] = [];
    for (let point = from; point < to;) {
      const at = firstIndex(end.length, (sample) => end[sample] > point);
      if (at === end.length || start[at] >= to) break;
      // After a gap, the first sample is taken, so that a lone one is never lost.
      chosen.push(at);
      point = spacing > 0 ? Math.max(end[at], Math.ceil(end[at] / spacing) * spacing) : end[at];
    }
    return chosen;
  }

  /** Visits the runs that have a sample on a grid. Between two such samples it needs only the least depth shared. */
  private visitRuns(from: number, to: number, spacing: number, visit: RunVisitor): void {
    const { nodes, shared, depth } = this;
    // The runs that are open, outermost first: the depth that each reaches down to, and its first sample.
    const open = [{ reach: 0, first: 0 }];
    let reach = 0;
    let at = 0;
    for (const next of [...this.samplesOnGrid(from, to, spacing), nodes.length]) {
      while (reach > 0 && (at = this.breakFrom(at + 1, 1, next, reach)) <= next) {
        for (let run = open[open.length - 1]; run.reach > shared[at]; run = open[open.length - 1]) {
          const outer = open[open.length - 2].reach;
          visit(run.first, at - 1, Math.max(outer, shared[at]) + 1, run.reach);
          if (outer >= shared[at]) open.pop();
          else run.reach = shared[at];
        }
        reach = shared[at];
      }
      if (next === nodes.length) return;
      at = next;
      // The runs that began since the last such sample are found going back, innermost first.
      const begun: typeof open = [];
      for (let first = next, left = depth[this.nodeOf(next)]; left > reach;) {
        first = this.breakFrom(first, -1, 0, left);
        begun.push({ reach: left, first });
        left = shared[first];
      }
      for (const run of begun.reverse()) open.push(run);
      reach = open[open.length - 1].reach;
    }
  }
}
