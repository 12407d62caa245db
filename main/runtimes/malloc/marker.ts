// Marks blocks with the rank of the first roots that reach them. Ranks start at 1.
import { IntList } from '../../models/columns.ts';
import type { BlockGraph } from './block-graph.ts';

export class Marker {
  readonly rank: Uint8Array;
  /** The edges that have 1 here are not followed. */
  passedOver: Uint8Array | null = null;
  private readonly graph: BlockGraph;
  private readonly pending = new IntList();

  constructor(graph: BlockGraph) {
    this.graph = graph;
    this.rank = new Uint8Array(graph.type.length);
  }

  /** Says whether roots of that rank may hold the block: no better ones reach it. */
  mark(start: number, rank: number): boolean {
    const { pending, passedOver, rank: ranks } = this;
    const { firstEdge, edgeTarget } = this.graph;
    if (ranks[start] !== 0) return ranks[start] === rank;
    ranks[start] = rank;
    for (pending.push(start); pending.length > 0;) {
      const block = pending.values[--pending.length];
      for (let edge = firstEdge[block], end = firstEdge[block + 1]; edge < end; edge++) {
        if (ranks[edgeTarget[edge]] !== 0 || passedOver?.[edge] === 1) continue;
        ranks[edgeTarget[edge]] = rank;
        pending.push(edgeTarget[edge]);
      }
    }
    return true;
  }

  /** Follows the pointers that were passed over, but for those in blocks of one rank, and from now on all. */
  markPassedOver(rank: number, exceptRank: number): void {
    const [{ passedOver }, { firstEdge, edgeTarget }] = [this, this.graph];
    this.passedOver = null;
    for (let block = 0, edge = -1; passedOver && (edge = passedOver.indexOf(1, edge + 1)) >= 0;) {
      while (firstEdge[block + 1] <= edge) block++;
      if (this.rank[block] !== 0 && this.rank[block] !== exceptRank) this.mark(edgeTarget[edge], rank);
    }
  }

  unmarked(): Int32Array {
    const found = new IntList();
    for (let block = -1; (block = this.rank.indexOf(0, block + 1)) >= 0;) found.push(block);
    return found.toColumn();
  }

  /** Marks all the rest. Gives those that nothing points to, and one block of each cycle that they do not reach. */
  markRest(rank: number): Int32Array {
    const { firstEdge, edgeTarget } = this.graph;
    const [isPointedTo, rest] = [new Uint8Array(this.rank.length), this.unmarked()];
    for (const block of rest)
      for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++)
        isPointedTo[edgeTarget[edge]] = 1;
    const leaders = new IntList();
    for (const wanted of [0, 1])
      for (const block of rest)
        if (this.rank[block] === 0 && isPointedTo[block] === wanted && this.mark(block, rank))
          leaders.push(block);
    return leaders.toColumn();
  }
}
