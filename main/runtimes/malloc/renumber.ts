// Numbers blocks next to what they point to. A walk in the order of their addresses would wait for memory at every
// step, so this is the only one. It goes breadth first, a batch at a time, because then its reads overlap.
import { release, scattered } from '../../models/columns.ts';
import type { BlockGraph } from './block-graph.ts';

const BATCH = 512;
const UNNUMBERED = -1;

export interface Renumbered {
  graph: BlockGraph;
  /** The new numbers, by the old. */
  numberOf: Int32Array;
}

class Renumbering {
  /** The old numbers, by the new. */
  readonly order: Int32Array;
  readonly numberOf: Int32Array;
  readonly firstEdge: Int32Array;
  readonly edgeTarget: Int32Array;
  readonly edgeSlot: Int32Array;
  private readonly old: BlockGraph;
  private readonly starts = new Int32Array(BATCH);
  private numbered = 0;
  private copied = 0;

  constructor(old: BlockGraph) {
    this.old = old;
    this.order = new Int32Array(old.type.length);
    this.numberOf = new Int32Array(old.type.length).fill(UNNUMBERED);
    this.firstEdge = new Int32Array(old.firstEdge.length);
    this.edgeTarget = new Int32Array(old.edgeTarget.length);
    this.edgeSlot = new Int32Array(old.edgeTarget.length);
  }

  number(block: number): number {
    if (this.numberOf[block] === UNNUMBERED) this.order[(this.numberOf[block] = this.numbered++)] = block;
    return this.numberOf[block];
  }

  /** Numbers all that the numbered blocks lead to. */
  drain(): void {
    while (this.copied < this.numbered) {
      const first = this.copied;
      this.copied = Math.min(first + BATCH, this.numbered);
      this.copyEdges(first, this.copied);
      this.numberTargets(this.firstEdge[first], this.firstEdge[this.copied]);
    }
  }

  private copyEdges(first: number, end: number): void {
    const { old, order, starts, firstEdge, edgeTarget, edgeSlot } = this;
    for (let block = first; block < end; block++) {
      starts[block - first] = old.firstEdge[order[block]];
      firstEdge[block + 1] = old.firstEdge[order[block] + 1] - starts[block - first];
    }
    // For now, each new edge has the number of its old one.
    for (let block = first, edge = firstEdge[first]; block < end; block++) {
      for (let at = 0; at < firstEdge[block + 1]; at++) edgeTarget[edge++] = starts[block - first] + at;
      firstEdge[block + 1] = edge;
    }
    for (let edge = firstEdge[first], last = firstEdge[end]; edge < last; edge++) {
      edgeSlot[edge] = old.edgeSlot[edgeTarget[edge]];
      edgeTarget[edge] = old.edgeTarget[edgeTarget[edge]];
    }
  }

  private numberTargets(first: number, end: number): void {
    const { edgeTarget } = this;
    for (let edge = first; edge < end; edge++) edgeTarget[edge] = this.number(edgeTarget[edge]);
  }
}

/** It uses up the graph. What each list of roots leads to comes before the next, and the rest comes last. */
export function renumbered(old: BlockGraph, rootLists: Int32Array[]): Renumbered {
  const walk = new Renumbering(old);
  for (const roots of rootLists) {
    for (const root of roots) walk.number(root);
    walk.drain();
  }
  const { order, numberOf, firstEdge, edgeTarget, edgeSlot } = walk;
  for (let block = 0; block < order.length; block++) {
    if (numberOf[block] !== UNNUMBERED) continue;
    walk.number(block);
    walk.drain();
  }
  release(order, old.firstEdge, old.edgeTarget, old.edgeSlot);
  const traits = new Uint8Array(numberOf.length).fill(0);
  for (let block = 0; block < traits.length; block++)
    if (old.traits[block] !== 0) traits[numberOf[block]] = old.traits[block];
  const type = scattered(old.type, numberOf, numberOf.length);
  release(old.type, old.traits);
  return { graph: { firstEdge, edgeTarget, edgeSlot, type, traits }, numberOf };
}
