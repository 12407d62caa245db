// Decides what holds each block. Stacks are full of stale words, so a root holds only what no surer one reaches.
import type { DeadArea } from '../../../shared/contract.ts';
import type { AddressRange } from '../../target/module.ts';
import { bytesIn, without } from '../../target/ranges.ts';
import type { Target } from '../../target/target.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { BlockGraph } from './block-graph.ts';
import { type Blocks, NO_BLOCK, Pointers } from './blocks.ts';
import { UNREACHABLE_ROOT } from './findings/unreachable.ts';
import { Marker } from './marker.ts';
import type { Regions } from './regions.ts';
import { globalsOf, pointersIn, pointersTo, type Root, rootSite, stackOf, threadLocalsOf } from './roots.ts';

const RANK = {
  globals: 1,
  threadLocals: 2,
  stacks: 3,
  finalizers: 4,
  buffers: 5,
  bytes: 6,
  other: 7,
  none: 8,
};
/** Small integers can look like addresses below this, which a program without PIE has in its main arena. */
const LOW_ADDRESSES = 2 ** 32;
/** So few bytes are not worth reading more than `MAX_IDLE_SCAN_BYTES` for. They are then not called unreachable. */
const MIN_SOUGHT_BYTES = 2 ** 16;
const MAX_IDLE_SCAN_BYTES = 2 ** 24;

/** Roots under one heading. Without one, they stand by themselves. */
export interface RootSet {
  name: string | null;
  roots: Root[];
}

export interface Holders {
  sets: RootSet[];
  /** From the objects of earlier runtimes: `slot` has the object. */
  foreign: Pointers;
  /** Null for a live block. */
  deadArea: (block: number) => DeadArea | null;
  /** A doubtful edge to a block that something surer holds. */
  isStale: (edge: number) => boolean;
  /** False if blocks that no root reaches may be alive all the same. */
  isExhaustive: boolean;
}

export interface TracedMemory {
  target: Target;
  regions: Regions;
  blocks: Blocks;
  graph: BlockGraph;
  /** malloc's own records, whose links are no references. */
  ignored: AddressRange[];
  unwalked: AddressRange[];
}

class HolderFinder {
  readonly sets: RootSet[] = [];
  readonly foreign = new Pointers();
  readonly marker: Marker;
  private readonly heap: ProcessHeap;
  private readonly traced: TracedMemory;

  constructor(heap: ProcessHeap, traced: TracedMemory) {
    this.heap = heap;
    this.traced = traced;
    this.marker = new Marker(traced.graph);
  }

  addSet(name: string | null, rank: number, roots: Root[]): void {
    for (const { pointers } of roots) {
      const { block, slot } = pointers;
      let kept = 0;
      for (let at = 0; at < block.length; at++) {
        if (!this.marker.mark(block.values[at], rank)) continue;
        block.values[kept] = block.values[at];
        slot.values[kept++] = slot.values[at];
      }
      block.length = slot.length = kept;
    }
    const holding = roots.filter(({ pointers }) => pointers.block.length > 0);
    if (holding.length > 0) this.sets.push({ name, roots: holding });
  }

  addForeignWords(): void {
    const { blocks } = this.traced;
    const { holder, address, isPointer } = this.heap.foreignWords;
    for (let at = 0; at < holder.length; at++) {
      const [word, block] = [address.values[at], blocks.at(address.values[at])];
      if (block === NO_BLOCK) continue;
      if (isPointer.values[at] === 1 || word >= LOW_ADDRESSES || word === blocks.address[block])
        this.addForeign(holder.values[at], block, RANK.globals);
    }
  }

  /** Gives false if it leaves out memory that could hold a block. */
  addUninterpreted(): boolean {
    const { blocks, regions, unwalked, target } = this.traced;
    const [{ graph }, arrays] = [this.heap, this.heap.foreignWords.opaque.toColumn()];
    const sought = this.marker.unmarked().reduce((sum, block) => sum + blocks.size[block], 0);
    if (sought === 0) return true;
    const bytes = arrays.reduce((sum, array) => sum + graph.sizeOf(array), bytesIn(regions.other));
    if (sought < MIN_SOUGHT_BYTES && bytes > MAX_IDLE_SCAN_BYTES) return false;
    const found = new Pointers();
    for (const array of arrays) {
      blocks.scan(graph.addressOf(array), graph.addressOf(array) + graph.sizeOf(array), found);
      for (; found.block.length > 0; found.slot.length--) {
        const block = found.block.values[--found.block.length];
        const word = target.memory.word(graph.addressOf(array) + found.slot.values[found.block.length] * 8);
        // Text that ends within a word leaves the rest of an old address there, which points anywhere.
        if (word === blocks.address[block]) this.addForeign(array, block, RANK.bytes);
      }
    }
    const site = rootSite('other mappings', 'runtime', 'memory that Stillframe does not interpret');
    this.addSet(null, RANK.other, [
      { site, address: 0, pointers: pointersIn(blocks, [...regions.other, ...unwalked]) },
    ]);
    return true;
  }

  private addForeign(object: number, block: number, rank: number): void {
    if (!this.marker.mark(block, rank)) return;
    this.foreign.block.push(block);
    this.foreign.slot.push(object);
  }
}

export const globalSets = ({ regions, blocks, ignored }: TracedMemory): RootSet[] =>
  regions.data.map(({ image, ranges }) => ({
    name: `Globals of ${image.name}`,
    roots: globalsOf(image, without(ranges, ignored), blocks),
  }));

/** `isDoubtful` is by edge. What a buffer does not use keeps the pointers of earlier blocks and values. */
export function findHolders(
  heap: ProcessHeap,
  traced: TracedMemory,
  globals: RootSet[],
  isDoubtful: Uint8Array,
): Holders {
  const { target, regions, blocks } = traced;
  const finder = new HolderFinder(heap, traced);
  finder.marker.passedOver = isDoubtful;
  for (const { name, roots } of globals) finder.addSet(name, RANK.globals, roots);
  finder.addForeignWords();
  finder.addSet(
    null,
    RANK.threadLocals,
    regions.threads.map((thread) => threadLocalsOf(thread, blocks)),
  );
  finder.addSet(
    null,
    RANK.stacks,
    regions.threads.map((thread) => stackOf(target, thread, blocks)),
  );
  const finalizing = pointersTo(blocks, heap.foreignWords.finalizing.toColumn());
  finder.addSet(null, RANK.finalizers, [
    { site: rootSite('blocks that wait for finalizers', 'runtime'), address: 0, pointers: finalizing },
  ]);
  finder.marker.markPassedOver(RANK.buffers, RANK.finalizers);
  const isExhaustive = heap.isComplete && finder.addUninterpreted();
  const rest = pointersTo(
    blocks,
    finder.marker
      .markRest(RANK.none)
      .values()
      .map((block) => blocks.address[block]),
  );
  const site = isExhaustive
    ? rootSite(UNREACHABLE_ROOT, 'runtime', 'the set of unreachable blocks')
    : rootSite('blocks of no known holder', 'runtime');
  finder.addSet(null, RANK.none, [{ site, address: 0, pointers: rest }]);
  const { sets, foreign, marker } = finder;
  const deadArea = (block: number): DeadArea | null =>
    marker.rank[block] === RANK.finalizers
      ? 'finalizing'
      : isExhaustive && marker.rank[block] === RANK.none
        ? 'unreachable'
        : null;
  const isStale = (edge: number): boolean =>
    isDoubtful[edge] === 1 && marker.rank[traced.graph.edgeTarget[edge]] < RANK.buffers;
  return { sets, foreign, deadArea, isStale, isExhaustive };
}
