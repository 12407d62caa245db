// What the words of a block point to. Its edges nearly always say, which spares reading the dump at random.
import type { Memory } from '../../../target/memory.ts';
import { type BlockGraph, HAS_REPEATS, slotOf } from '../block-graph.ts';
import { type Blocks, NO_BLOCK } from '../blocks.ts';
import type { TracedMemory } from '../holders.ts';

export const NO_EDGE = -1;
/** So few are quicker to go through than to search. */
const FEW_EDGES = 6;

export class Pointees {
  /** How far into its block the last pointer that was found points. */
  offset = 0;
  private readonly memory: Memory;
  private readonly blocks: Blocks;
  private readonly graph: BlockGraph;
  private recentEdge = 0;

  constructor({ target, blocks, graph }: TracedMemory) {
    [this.memory, this.blocks, this.graph] = [target.memory, blocks, graph];
  }

  /** The block that the word at `address` points into. `holder` is the block that has the word, if that is known. */
  of(holder: number, address: number): number {
    if ((address & 7) !== 0) return NO_BLOCK;
    const { blocks, graph } = this;
    if (holder !== NO_BLOCK) {
      const edge = this.edgeAt(holder, address);
      this.offset = 0;
      if (edge !== NO_EDGE && graph.edgeSlot[edge] >= 0) return graph.edgeTarget[edge];
      if (edge === NO_EDGE && (graph.traits[holder] & HAS_REPEATS) === 0) return NO_BLOCK;
    }
    const word = this.memory.word(address);
    const block = word === 0 ? NO_BLOCK : blocks.at(word);
    if (block !== NO_BLOCK) this.offset = word - blocks.address[block];
    return block;
  }

  /** Whether a word of a block points into `target`, from one slot up to another. It reads the dump. */
  pointsTo(holder: number, first: number, end: number, target: number): boolean {
    const { blocks, memory } = this;
    const limit = Math.min(blocks.address[holder] + 8 * end, blocks.endOf(holder));
    for (let at = blocks.address[holder] + 8 * first; at < limit; at += 8)
      if (blocks.at(memory.word(at)) === target) return true;
    return false;
  }

  edgeAt(holder: number, address: number): number {
    const { firstEdge, edgeSlot } = this.graph;
    const slot = (address - this.blocks.address[holder]) / 8;
    const end = firstEdge[holder + 1];
    let edge = end - firstEdge[holder] > FEW_EDGES ? this.firstEdgeFrom(holder, address) : firstEdge[holder];
    while (edge < end && slotOf(edgeSlot[edge]) < slot) edge++;
    return edge < end && slotOf(edgeSlot[edge]) === slot ? edge : NO_EDGE;
  }

  /** The block's first edge at or after an address, or else the end of its edges. */
  firstEdgeFrom(holder: number, address: number): number {
    const { firstEdge, edgeSlot } = this.graph;
    const slot = (address - this.blocks.address[holder]) / 8;
    let low = firstEdge[holder];
    let high = firstEdge[holder + 1];
    // An array is read from start to end.
    const recent = this.recentEdge;
    if (recent >= low && recent < high && slotOf(edgeSlot[recent]) <= slot) {
      low = recent;
      if (low + 2 < high && slotOf(edgeSlot[low + 2]) >= slot) high = low + 2;
    }
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (slotOf(edgeSlot[middle]) < slot) low = middle + 1;
      else high = middle;
    }
    return (this.recentEdge = low);
  }
}
