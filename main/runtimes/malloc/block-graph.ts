// The pointers between blocks. Tracing is conservative: any aligned word that points into a block counts.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { IntList, newColumn } from '../../models/columns.ts';
import { PAGE } from '../../target/residency.ts';
import { HEADER } from './arenas.ts';
import { UNTYPED } from './block-types.ts';
import { type Blocks, Pointers } from './blocks.ts';
import type { RttiTypes } from './rtti.ts';

const BLOCKS_PER_REPORT = 2 ** 18;

export interface BlockGraph {
  /** As in `Graph`, over blocks. A block has one edge to each other that it points into. */
  firstEdge: Int32Array;
  edgeTarget: Int32Array;
  /** Where in its block the first such pointer is, in words. */
  edgeSlot: Int32Array;
  /** By block: one of `BlockTypes`, or `UNTYPED`. */
  type: Int32Array;
}

/** Whole pages are nearly always a program's own arena, which the first object in it must not name. */
const isSlab = (size: number): boolean => size >= PAGE && size % PAGE <= HEADER;

/** One pass in the order of the addresses, so the dump is read from start to end. */
export function readBlockGraph(blocks: Blocks, rtti: RttiTypes, onProgress: ReportProgress): BlockGraph {
  const { count, address } = blocks;
  const [firstEdge, type, lastFrom] = [newColumn(count + 1), newColumn(count), newColumn(count).fill(-1)];
  const edges = new Pointers();
  for (let block = 0; block < count; block++) {
    if (block % BLOCKS_PER_REPORT === 0)
      onProgress({ phase: 'Tracing malloc’s blocks', fraction: block / count });
    const end = blocks.endOf(block);
    type[block] = isSlab(blocks.size[block]) ? UNTYPED : rtti.typeOf(address[block], end);
    blocks.scan(address[block], end, edges);
    const [targets, slots] = [edges.block.values, edges.slot.values];
    let kept = firstEdge[block];
    lastFrom[block] = block;
    for (let edge = kept; edge < edges.block.length; edge++) {
      if (lastFrom[targets[edge]] === block) continue;
      lastFrom[targets[edge]] = block;
      targets[kept] = targets[edge];
      slots[kept++] = slots[edge];
    }
    firstEdge[block + 1] = edges.block.length = edges.slot.length = kept;
  }
  return { firstEdge, edgeTarget: edges.block.toColumn(), edgeSlot: edges.slot.toColumn(), type };
}

/** Marks blocks with the rank of the first roots that reach them. Ranks start at 1. */
export class Marker {
  readonly rank: Uint8Array;
  private readonly graph: BlockGraph;
  private readonly pending = new IntList();

  constructor(graph: BlockGraph) {
    this.graph = graph;
    this.rank = new Uint8Array(graph.type.length);
  }

  /** Says whether roots of that rank may hold the block: no better ones reach it. */
  mark(start: number, rank: number): boolean {
    const { pending, rank: ranks } = this;
    const { firstEdge, edgeTarget } = this.graph;
    if (ranks[start] !== 0) return ranks[start] === rank;
    ranks[start] = rank;
    for (pending.push(start); pending.length > 0;) {
      const block = pending.values[--pending.length];
      for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) {
        if (ranks[edgeTarget[edge]] !== 0) continue;
        ranks[edgeTarget[edge]] = rank;
        pending.push(edgeTarget[edge]);
      }
    }
    return true;
  }

  /** Marks all the rest. Gives those that nothing points to, and one block of each cycle that they do not reach. */
  markRest(rank: number): Int32Array {
    const { firstEdge, edgeTarget } = this.graph;
    const isPointedTo = new Uint8Array(this.rank.length);
    for (let block = 0; block < this.rank.length; block++)
      for (let edge = firstEdge[block]; this.rank[block] === 0 && edge < firstEdge[block + 1]; edge++)
        isPointedTo[edgeTarget[edge]] = 1;
    const leaders = new IntList();
    for (const wanted of [0, 1])
      for (let block = 0; block < this.rank.length; block++)
        if (this.rank[block] === 0 && isPointedTo[block] === wanted && this.mark(block, rank))
          leaders.push(block);
    return leaders.toColumn();
  }
}
