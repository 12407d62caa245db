// The pointers between blocks. Tracing is conservative: any aligned word that points into a block counts.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { newColumn } from '../../models/columns.ts';
import type { Memory } from '../../target/memory.ts';
import { PAGE } from '../../target/residency.ts';
import { HEADER } from './arenas.ts';
import { UNTYPED } from './block-types.ts';
import { type Blocks, Pointers } from './blocks.ts';
import type { RttiTypes } from './rtti.ts';

const BLOCKS_PER_REPORT = 2 ** 18;
const NEARBY_EDGES = 4;
/** A smaller block that starts with text may well be a record that starts with a name. */
const MIN_TEXT_BYTES = 256;

/** Whether all eight bytes of a word are printable ASCII. No address is. */
function isText(memory: Memory, address: number): boolean {
  const isPrintable = (half: number): boolean =>
    ((half | (half << 1)) & 0x40404040) === 0x40404040 && (half & 0x80808080) === 0;
  return isPrintable(memory.u32(address)) && isPrintable(memory.u32(address + 4));
}

export interface BlockGraph {
  /** As in `Graph`, over blocks. Neighbouring pointers into one block, as a vector has, are one edge. */
  firstEdge: Int32Array;
  edgeTarget: Int32Array;
  /** Where in its block the first such pointer is, in words. */
  edgeSlot: Int32Array;
  /** By block: one of `BlockTypes`, or `UNTYPED`. */
  type: Int32Array;
  /** By block: 1 for what looks like a buffer of text. */
  startsAsText: Uint8Array;
}

/** Whole pages are nearly always a program's own arena, which the first object in it must not name. */
const isSlab = (size: number): boolean => size >= PAGE && size % PAGE <= HEADER;

/** One pass in the order of the addresses, so the dump is read from start to end. */
export function readBlockGraph(
  memory: Memory,
  blocks: Blocks,
  rtti: RttiTypes,
  onProgress: ReportProgress,
): BlockGraph {
  const { count, address } = blocks;
  const [firstEdge, type, startsAsText] = [newColumn(count + 1), newColumn(count), new Uint8Array(count)];
  const edges = new Pointers();
  for (let block = 0; block < count; block++) {
    if (block % BLOCKS_PER_REPORT === 0)
      onProgress({ phase: 'Tracing malloc’s blocks', fraction: block / count });
    const end = blocks.endOf(block);
    type[block] = isSlab(blocks.size[block]) ? UNTYPED : rtti.typeOf(address[block], end);
    blocks.scan(address[block], end, edges);
    const [targets, slots] = [edges.block.values, edges.slot.values];
    let kept = firstEdge[block];
    startsAsText[block] = Number(blocks.size[block] >= MIN_TEXT_BYTES && isText(memory, address[block]));
    for (let edge = kept; edge < edges.block.length; edge++) {
      let earlier = Math.max(firstEdge[block], kept - NEARBY_EDGES);
      while (earlier < kept && targets[earlier] !== targets[edge]) earlier++;
      if (earlier < kept || targets[edge] === block) continue;
      targets[kept] = targets[edge];
      slots[kept++] = slots[edge];
    }
    firstEdge[block + 1] = edges.block.length = edges.slot.length = kept;
  }
  return {
    firstEdge,
    edgeTarget: edges.block.toColumn(),
    edgeSlot: edges.slot.toColumn(),
    type,
    startsAsText,
  };
}
