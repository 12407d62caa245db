// Lays out a flame chart: one thread's samples in time order. A box is a run of consecutive samples whose stacks
// include one call node.
import { newColumn } from '../../models/columns.ts';
import type { Bounds, BoxVisitor } from '../tree.ts';
import { NOWHERE } from './call-tree.ts';
import { type SampleSpans, sampleFrom, samplesOnGrid, stretchAround } from './sample-spans.ts';

/** Preorder numbers: a node's subtree has the ranks from its `rank` up to, but not including, its `limit`. */
interface Ranks {
  rank: Int32Array;
  limit: Int32Array;
  depth: Int32Array;
}

function countDescendants(parent: Int32Array, counts: Int32Array): void {
  for (let node = parent.length - 1; node > 0; node--)
    if (parent[node] !== node) counts[parent[node]] += counts[node] + 1;
}

/** On entry `limit` holds each node's count of descendants. It then serves as the next free rank in the subtree. */
function giveRanks(parent: Int32Array, { rank, limit, depth }: Ranks): void {
  limit[0] = 1;
  for (let node = 1; node < parent.length; node++) {
    const above = parent[node];
    if (above === node) continue;
    const own = (rank[node] = limit[above]);
    limit[above] = own + limit[node] + 1;
    limit[node] = own + 1;
    depth[node] = depth[above] + 1;
  }
}

const BLOCK_BITS = 6;
const BLOCK_LENGTH = 1 << BLOCK_BITS;

export class TimeOrder {
  private readonly parent: Int32Array;
  private readonly ranks: Ranks;
  private readonly nodes: Int32Array;
  private readonly target: Int32Array | null;
  private readonly spans: SampleSpans;
  /** By block of samples: the least and the greatest of their ranks, so that a search can skip whole blocks. */
  private readonly least: Int32Array;
  private readonly greatest: Int32Array;

  /** `nodes` has each sample's node. After a transform, `target` maps those to the nodes of `parent`. */
  constructor(parent: Int32Array, nodes: Int32Array, target: Int32Array | null, spans: SampleSpans) {
    this.parent = parent;
    this.nodes = nodes;
    this.target = target;
    this.spans = spans;
    const column = (): Int32Array => newColumn(parent.length);
    this.ranks = { rank: column(), limit: column(), depth: column() };
    countDescendants(parent, this.ranks.limit);
    giveRanks(parent, this.ranks);
    this.least = new Int32Array(Math.ceil(nodes.length / BLOCK_LENGTH));
    this.greatest = new Int32Array(this.least.length);
    for (let block = 0; block < this.least.length; block++) this.measure(block);
  }

  /**
   * Visits the boxes below the root. Of those narrower than `minWidth`, the ones on a grid of that spacing stand
   * for the rest, so that a busy stretch does not look empty. Returns whether more lie below the last row.
   */
  layOut({ from, to, minWidth, lastRow }: Bounds, visit: BoxVisitor): boolean {
    const { parent, spans } = this;
    const { depth } = this.ranks;
    /** By row: the last sample of its latest box. */
    const lastIn: number[] = [];
    let goesDeeper = false;
    for (const sample of samplesOnGrid(spans, from, to, minWidth)) {
      let node = this.nodeOf(sample);
      goesDeeper ||= depth[node] > lastRow;
      if (lastIn[Math.min(depth[node], lastRow)] >= sample) continue;
      while (depth[node] > lastRow) node = parent[node];
      const [earliest, latest] = stretchAround(spans, sample);
      // Each box is at least as wide as the one below it.
      for (
        let first = sample, last = sample;
        node !== 0 && !(lastIn[depth[node]] >= sample);
        node = parent[node]
      ) {
        first = this.runEnd(node, first, earliest);
        last = lastIn[depth[node]] = this.runEnd(node, last, latest);
        visit(node, depth[node], spans.start[first], spans.end[last] - spans.start[first]);
      }
    }
    return goesDeeper;
  }

  /** A node's longest run, cut to `from` and `to`. */
  longestRun(node: number, from: number, to: number): { start: number; end: number } | null {
    const { spans } = this;
    let best = { start: 0, end: 0 };
    if (node === 0) return null;
    for (
      let sample = sampleFrom(spans, from);
      sample < this.nodes.length && spans.start[sample] < to;
      sample++
    ) {
      if (!this.passes(sample, node)) continue;
      const start = Math.max(spans.start[sample], from);
      sample = this.runEnd(node, sample, stretchAround(spans, sample)[1]);
      const end = Math.min(spans.end[sample], to);
      if (end - start > best.end - best.start) best = { start, end };
    }
    return best.end > best.start ? best : null;
  }

  /** A sample that a transform dropped counts as the root's. */
  private nodeOf(sample: number): number {
    const node = this.target === null ? this.nodes[sample] : this.target[this.nodes[sample]];
    return node === NOWHERE ? 0 : node;
  }

  private passes(sample: number, node: number): boolean {
    const { rank, limit } = this.ranks;
    const own = rank[this.nodeOf(sample)];
    return own >= rank[node] && own < limit[node];
  }

  private measure(block: number): void {
    const { rank } = this.ranks;
    const first = block * BLOCK_LENGTH;
    const end = Math.min(first + BLOCK_LENGTH, this.nodes.length);
    let least = rank.length;
    let greatest = 0;
    for (let sample = first; sample < end; sample++) {
      const own = rank[this.nodeOf(sample)];
      least = Math.min(least, own);
      greatest = Math.max(greatest, own);
    }
    this.least[block] = least;
    this.greatest[block] = greatest;
  }

  /** The end of a node's run of samples, searching from one of them towards `bound`, forwards or backwards. */
  private runEnd(node: number, sample: number, bound: number): number {
    const { rank, limit } = this.ranks;
    const step = bound < sample ? -1 : 1;
    let reached = sample;
    while ((bound - reached) * step > 0) {
      const block = (reached + step) >> BLOCK_BITS;
      if (this.least[block] >= rank[node] && this.greatest[block] < limit[node])
        reached = block * BLOCK_LENGTH + (step > 0 ? BLOCK_LENGTH - 1 : 0);
      else if (this.passes(reached + step, node)) reached += step;
      else return reached;
    }
    return bound;
  }
}
