// The pointers in the parts of blocks that hold no value, or only text. They are left over from earlier values.
import { type BlockGraph, HAS_REPEATS, NEARBY_EDGES, slotOf } from '../block-graph.ts';
import { UNTYPED } from '../block-types.ts';
import type { Blocks } from '../blocks.ts';
import { DOUBT } from '../marker.ts';
import type { Ownership } from './ownership.ts';
import type { Pointees } from './pointees.ts';
import type { Shape } from './shapes.ts';
import type { WordRole } from './word-roles.ts';

const MAX_EXAMINED_BYTES = 2 ** 20;
/** A header, the word in which a text ends, and the most that malloc adds to a request. */
const MAX_ROUNDING_BYTES = 48;

export class UnusedWords {
  /** A `DOUBT` by edge. */
  readonly doubt: Uint8Array;
  private readonly graph: BlockGraph;
  private readonly pointees: Pointees;

  constructor(graph: BlockGraph, pointees: Pointees) {
    [this.graph, this.pointees] = [graph, pointees];
    this.doubt = new Uint8Array(graph.edgeTarget.length);
  }

  /** All of it is spare, until `addValues` says otherwise. */
  addBuffer(block: number): void {
    const { firstEdge } = this.graph;
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) this.doubt[edge] = DOUBT.stale;
  }

  addValues(block: number, start: number, end: number): void {
    const { firstEdge, traits } = this.graph;
    // A pointer has no edge of its own if one just before it has the same target.
    const first =
      this.pointees.firstEdgeFrom(block, start) - (traits[block] & HAS_REPEATS ? NEARBY_EDGES : 0);
    const last = this.pointees.firstEdgeFrom(block, end);
    for (let edge = Math.max(first, firstEdge[block]); edge < last; edge++) this.doubt[edge] = DOUBT.none;
  }

  /** Call it once every block has its shape. */
  addTypedBlocks(shapes: Shape[], shapeOf: Int32Array, blocks: Blocks, ownership: Ownership): void {
    const { firstEdge, edgeTarget, edgeSlot, type, traits } = this.graph;
    const roles = shapes.map((): (WordRole | undefined)[] => []);
    for (let block = 0; block < shapeOf.length; block++) {
      if (firstEdge[block] === firstEdge[block + 1]) continue;
      const { roleAt, stride, start, layout } = shapes[shapeOf[block]];
      // Only the start of such a block is known.
      const known = layout && type[block] === UNTYPED ? layout.size : MAX_EXAMINED_BYTES;
      for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) {
        let offset = 8 * slotOf(edgeSlot[edge]);
        if (stride > 0 && offset >= start) offset = start + ((offset - start) % stride);
        const role =
          roleAt && offset < known ? (roles[shapeOf[block]][offset] ??= roleAt(offset)) : 'pointer';
        if (role === 'pointer' && ownership.isBorrowed(block, edgeTarget[edge]))
          this.doubt[edge] ||= DOUBT.weak;
        if (role === 'pointer' || (role === 'string' && ownership.isOwnedFrom(block, edgeTarget[edge])))
          continue;
        // The edge may also stand for a later pointer, which is in use.
        if ((traits[block] & HAS_REPEATS) !== 0 && this.isRepeated(block, edge)) continue;
        const isAtEnd = blocks.size[block] - 8 * slotOf(edgeSlot[edge]) <= MAX_ROUNDING_BYTES;
        this.doubt[edge] ||=
          role === 'bytes' || (role === 'open bytes' && !isAtEnd) ? DOUBT.weak : DOUBT.stale;
      }
    }
  }

  private isRepeated(block: number, edge: number): boolean {
    const { firstEdge, edgeSlot, edgeTarget } = this.graph;
    const last =
      edge + NEARBY_EDGES < firstEdge[block + 1] ? slotOf(edgeSlot[edge + NEARBY_EDGES]) : Infinity;
    return this.pointees.pointsTo(block, slotOf(edgeSlot[edge]) + 1, last, edgeTarget[edge]);
  }

  /** Call it after the walk of its container. An index has a use only for the container's other blocks. */
  addIndex(block: number, ownership: Ownership): void {
    const { firstEdge, edgeTarget } = this.graph;
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++)
      if (!ownership.areOfOneContainer(block, edgeTarget[edge])) this.doubt[edge] = DOUBT.stale;
  }
}
