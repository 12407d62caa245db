// Marks blocks with the rank of the first roots that reach them. Ranks start at 1.
import { IntList } from '../../models/columns.ts';
import type { BlockGraph } from './block-graph.ts';

/** How far an edge is doubted. A weak one is an iterator, or lies in bytes that can be raw storage. Nothing uses a stale one. */
export const DOUBT = { none: 0, weak: 1, stale: 2 } as const;

export class Marker {
  readonly rank: Uint8Array;
  /** Edges that are doubted more than this are not followed. */
  private tolerated: number = DOUBT.none;
  private readonly doubt: Uint8Array;
  private readonly graph: BlockGraph;
  private readonly pending = new IntList();

  /** `doubt` is by edge. */
  constructor(graph: BlockGraph, doubt: Uint8Array) {
    this.doubt = doubt;
    this.graph = graph;
    this.rank = new Uint8Array(graph.type.length);
  }

  /** Says whether roots of that rank may hold the block: no better ones reach it. */
  mark(start: number, rank: number): boolean {
    const { pending, doubt, tolerated, rank: ranks } = this;
    const { firstEdge, edgeTarget } = this.graph;
    if (ranks[start] !== 0) return ranks[start] === rank;
    ranks[start] = rank;
    for (pending.push(start); pending.length > 0;) {
      const block = pending.values[--pending.length];
      for (let edge = firstEdge[block], end = firstEdge[block + 1]; edge < end; edge++) {
        if (ranks[edgeTarget[edge]] !== 0 || doubt[edge] > tolerated) continue;
        ranks[edgeTarget[edge]] = rank;
        pending.push(edgeTarget[edge]);
      }
    }
    return true;
  }

  /** From now on, edges with this doubt are followed. Gives the unmarked targets of those so far, but for one rank's. */
  tolerate(level: number, exceptRank: number): Int32Array {
    const [{ doubt, rank }, { firstEdge, edgeTarget }, found] = [this, this.graph, new IntList()];
    this.tolerated = level;
    for (let block = 0, edge = -1; (edge = doubt.indexOf(level, edge + 1)) >= 0;) {
      while (firstEdge[block + 1] <= edge) block++;
      if (rank[block] !== 0 && rank[block] !== exceptRank && rank[edgeTarget[edge]] === 0)
        found.push(edgeTarget[edge]);
    }
    return found.toColumn();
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
