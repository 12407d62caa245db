// The pointers in the parts of a container's storage that hold no value. They are left over from earlier values.
import { type BlockGraph, HAS_REPEATS, NEARBY_EDGES } from '../block-graph.ts';
import type { Ownership } from './ownership.ts';
import type { Pointees } from './pointees.ts';

export class SpareEdges {
  /** By edge. */
  readonly isSpare: Uint8Array;
  private readonly graph: BlockGraph;
  private readonly pointees: Pointees;

  constructor(graph: BlockGraph, pointees: Pointees) {
    [this.graph, this.pointees] = [graph, pointees];
    this.isSpare = new Uint8Array(graph.edgeTarget.length);
  }

  /** All of it is spare, until `addValues` says otherwise. */
  addBuffer(block: number): void {
    const { firstEdge } = this.graph;
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) this.isSpare[edge] = 1;
  }

  addValues(block: number, start: number, end: number): void {
    const { firstEdge, traits } = this.graph;
    // A pointer has no edge of its own if one just before it has the same target.
    const first =
      this.pointees.firstEdgeFrom(block, start) - (traits[block] & HAS_REPEATS ? NEARBY_EDGES : 0);
    const last = this.pointees.firstEdgeFrom(block, end);
    for (let edge = Math.max(first, firstEdge[block]); edge < last; edge++) this.isSpare[edge] = 0;
  }

  /** Call it after the walk of its container. An index has a use only for the container's other blocks. */
  addIndex(block: number, ownership: Ownership): void {
    const { firstEdge, edgeTarget } = this.graph;
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++)
      if (!ownership.areOfOneContainer(block, edgeTarget[edge])) this.isSpare[edge] = 1;
  }
}
