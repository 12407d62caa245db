// Decides what holds each block. Stacks are full of stale words, so a root holds only what no surer one reaches.
import type { DeadArea } from '../../../shared/contract.ts';
import type { Site } from '../../models/heap.ts';
import type { AddressRange } from '../../target/module.ts';
import { bytesIn, without } from '../../target/ranges.ts';
import type { Target } from '../../target/target.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { BlockGraph } from './block-graph.ts';
import { type Blocks, NO_BLOCK, Pointers } from './blocks.ts';
import { STALE_ROOT, UNREACHABLE_ROOT } from './findings/unreachable.ts';
import { DOUBT, Marker } from './marker.ts';
import type { Regions } from './regions.ts';
import { globalsOf, pointersIn, pointersTo, type Root, rootSite, stackOf, threadLocalsOf } from './roots.ts';

const RANK = {
  globals: 1,
  threadLocals: 2,
  stacks: 3,
  storageOnStacks: 4,
  finalizers: 5,
  buffers: 6,
  bytes: 7,
  other: 8,
  stale: 9,
  none: 10,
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
  /** The edge of a live block retains nothing, since it is doubted and something else holds its target. */
  isStale: (from: number, edge: number) => boolean;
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

  constructor(heap: ProcessHeap, traced: TracedMemory, doubt: Uint8Array) {
    this.heap = heap;
    this.traced = traced;
    this.marker = new Marker(traced.graph, doubt);
  }

  addSet(name: string | null, rank: number | ((block: number) => number), roots: Root[]): void {
    for (const { pointers } of roots) {
      const { block, slot } = pointers;
      let kept = 0;
      for (let at = 0; at < block.length; at++) {
        if (!this.marker.mark(block.values[at], typeof rank === 'number' ? rank : rank(block.values[at])))
          continue;
        block.values[kept] = block.values[at];
        slot.values[kept++] = slot.values[at];
      }
      block.length = slot.length = kept;
    }
    const holding = roots.filter(({ pointers }) => pointers.block.length > 0);
    if (holding.length > 0) this.sets.push({ name, roots: holding });
  }

  /** A stack is full of old iterators, so a container that it reaches keeps its own storage. */
  addStacks(roots: Root[], isStorage: (block: number) => boolean): void {
    for (const { pointers } of roots)
      for (const block of pointers.block.toColumn())
        if (!isStorage(block)) this.marker.mark(block, RANK.stacks);
    this.addSet(null, (block) => (isStorage(block) ? RANK.storageOnStacks : RANK.stacks), roots);
  }

  /** For a root that is not in memory. */
  addBlocks(site: Site, rank: number, members: Iterable<number>): void {
    const pointers = new Pointers();
    for (const block of members) {
      pointers.block.push(block);
      pointers.slot.push(0);
    }
    this.addSet(null, rank, [{ site, address: 0, pointers }]);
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
    const pointers = pointersIn(blocks, [...regions.other, ...unwalked]);
    pointersTo(blocks, this.heap.foreignWords.loose.toColumn(), pointers);
    this.addSet(null, RANK.other, [{ site, address: 0, pointers }]);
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

/** `doubt` is by edge. `isStorage` says whether a container has allocated a block. */
export function findHolders(
  heap: ProcessHeap,
  traced: TracedMemory,
  globals: RootSet[],
  doubt: Uint8Array,
  isStorage: (block: number) => boolean,
): Holders {
  const { target, regions, blocks } = traced;
  const finder = new HolderFinder(heap, traced, doubt);
  const { sets, foreign, marker } = finder;
  for (const { name, roots } of globals) finder.addSet(name, RANK.globals, roots);
  finder.addForeignWords();
  finder.addSet(
    null,
    RANK.threadLocals,
    regions.threads.map((thread) => threadLocalsOf(thread, blocks)),
  );
  finder.addStacks(
    regions.threads.map((thread) => stackOf(target, thread, blocks)),
    isStorage,
  );
  const finalizing = pointersTo(blocks, heap.foreignWords.finalizing.toColumn());
  finder.addSet(null, RANK.finalizers, [
    { site: rootSite('blocks that wait for finalizers', 'runtime'), address: 0, pointers: finalizing },
  ]);
  for (const block of marker.tolerate(DOUBT.weak, RANK.finalizers)) marker.mark(block, RANK.buffers);
  const isExhaustive = heap.isComplete && finder.addUninterpreted();
  const stale = new Set(marker.tolerate(DOUBT.stale, RANK.finalizers));
  if (isExhaustive)
    finder.addBlocks(rootSite(STALE_ROOT, 'runtime', `the set of ${STALE_ROOT}`), RANK.stale, stale);
  const site = isExhaustive
    ? rootSite(UNREACHABLE_ROOT, 'runtime', 'the set of unreachable blocks')
    : rootSite('blocks of no known holder', 'runtime');
  finder.addBlocks(site, RANK.none, marker.markRest(RANK.none));
  const deadArea = (block: number): DeadArea | null =>
    marker.rank[block] === RANK.finalizers
      ? 'finalizing'
      : isExhaustive && marker.rank[block] === RANK.none
        ? 'unreachable'
        : null;
  const isStale = (from: number, edge: number): boolean => {
    const rank = marker.rank[traced.graph.edgeTarget[edge]];
    if (marker.rank[from] === RANK.stale) return rank < RANK.stale;
    if (doubt[edge] === DOUBT.stale) return marker.rank[from] < RANK.stale || rank < RANK.stale;
    return doubt[edge] === DOUBT.weak && rank < RANK.buffers;
  };
  return { sets, foreign, deadArea, isStale, isExhaustive };
}
