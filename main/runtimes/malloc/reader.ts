// malloc in a dump of a process. It also accounts for the stacks, the static data and whatever else is left.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { formatBytes } from '../../../shared/text/format.ts';
import { bytesIn, union } from '../../target/ranges.ts';
import { residentBytes } from '../../target/residency.ts';
import type { Target } from '../../target/target.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { ProcessReader } from '../runtime.ts';
import { type Arena, findArenas, unlocatedBytes } from './arenas.ts';
import { type BlockGraph, readBlockGraph } from './block-graph.ts';
import { BlockTypes } from './block-types.ts';
import type { Blocks } from './blocks.ts';
import { blockContents } from './contents.ts';
import { findDoubtfulEdges } from './doubtful-edges.ts';
import { type MallocState, readMalloc } from './glibc.ts';
import { findHolders, globalSets } from './holders.ts';
import { NATIVE_PARTS } from './memory-parts.ts';
import { writtenBytes } from './module-data.ts';
import { addBlocks, type DeadTotals } from './objects.ts';
import { otherAllocator } from './other-allocators.ts';
import { divideMemory, type Regions } from './regions.ts';
import { renumbered } from './renumber.ts';
import { pointersIn } from './roots.ts';
import { RttiTypes } from './rtti.ts';
import { typeBlocks } from './typing/type-blocks.ts';

/** The loader and the C library map about a tenth of this for themselves. */
const NOTABLE_OTHER_BYTES = 2 ** 20;

const CONSERVATIVE =
  'Blocks from `malloc` are traced conservatively: any word that looks like a pointer counts as one, so a leak can be missed and a holder can be wrong.';

function addMallocParts(heap: ProcessHeap, { memory }: Target, malloc: MallocState, dead: DeadTotals): void {
  const { totalBytes, freeInMain, freeInOthers, cachedBytes, overhead, counted } = malloc;
  const apart: [string, number][] = [
    [NATIVE_PARTS.unreachable, dead.unreachable.bytes],
    [NATIVE_PARTS.finalizing, dead.finalizing.bytes],
    [NATIVE_PARTS.cached, cachedBytes],
    [NATIVE_PARTS.rounding, counted.chunkBytes - counted.inside],
  ];
  const used = apart.reduce(
    (rest, [, bytes]) => rest - bytes,
    totalBytes -
      counted.inside -
      freeInMain.bytes -
      freeInOthers.bytes -
      bytesIn([...overhead.values()].flat()),
  );
  heap.addPart('malloc-used', NATIVE_PARTS.used, used);
  for (const [name, bytes] of apart) heap.addPart('malloc-used', name, bytes);
  for (const [name, ranges] of overhead)
    heap.addPart('malloc-used', name, bytesIn(ranges), residentBytes(memory, ranges));
  heap.addPart('malloc-free', NATIVE_PARTS.freeInMain, freeInMain.bytes, freeInMain.resident);
  heap.addPart('malloc-free', NATIVE_PARTS.freeInOthers, freeInOthers.bytes, freeInOthers.resident);
}

function addOtherParts(
  heap: ProcessHeap,
  target: Target,
  regions: Regions,
  arenas: Arena[],
  { counted }: MallocState,
): void {
  const stacks = bytesIn(union(regions.threads.flatMap(({ touched }) => touched ?? [])));
  const data = regions.data.reduce(
    (sum, { image, ranges }) => sum + writtenBytes(target.memory, image, ranges),
    0,
  );
  const touched = bytesIn(regions.other);
  const other = Math.max(0, touched - unlocatedBytes(arenas) - counted.outside);
  const allocator =
    other >= NOTABLE_OTHER_BYTES || bytesIn(regions.arenaHeaps) === 0 ? otherAllocator(target) : null;
  heap.addPart('stack', NATIVE_PARTS.stacks, stacks, stacks);
  heap.addPart('static', NATIVE_PARTS.static, data, data);
  heap.addPart('other', allocator ? `${allocator} and other mappings` : NATIVE_PARTS.other, other, other);
  const ofMalloc = union([...regions.arenaHeaps, ...regions.mappedChunks]);
  heap.resident += stacks + data + touched + residentBytes(target.memory, ofMalloc);
  if (allocator)
    heap.gaps.push(
      `The program has ${allocator}, whose blocks are not read, so a leak there would not be seen. That and other mappings take about ${formatBytes(other)}.`,
    );
  else if (arenas.length === 0 && !heap.lacksMalloc)
    heap.gaps.push('No arena of glibc’s `malloc` was found in the dump, so a leak there would not be seen.');
  else if (other >= NOTABLE_OTHER_BYTES)
    heap.gaps.push(`About ${formatBytes(other)} is in other mappings, whose contents are not interpreted.`);
}

function addWarnings(
  heap: ProcessHeap,
  { missingBytes, totalBytes, damage }: MallocState,
  arenas: Arena[],
): void {
  if (missingBytes > 0) {
    const missing = `${formatBytes(missingBytes)} of the ${formatBytes(totalBytes)} that malloc has could not be divided into blocks`;
    heap.warnings.push({ message: `${missing}, so that is in its totals but not among the objects.` });
    heap.gaps.push(`${missing}, so a leak there would not be seen.`);
  }
  if (damage?.mayBeBusy || arenas.some(({ isLocked }) => isLocked))
    heap.warnings.push({
      message:
        'The dump may have been taken inside malloc, so its totals can be off by the blocks that it was working on.',
    });
}

function inWalkOrder(blocks: Blocks, byAddress: BlockGraph, { data, threads }: Regions): BlockGraph {
  const roots = [
    data.flatMap(({ ranges }) => ranges),
    threads.flatMap(({ locals, frames }) => [locals, frames]),
  ];
  const { graph, numberOf } = renumbered(
    byAddress,
    roots.map((ranges) => pointersIn(blocks, ranges).block.toColumn()),
  );
  blocks.renumber(numberOf);
  return graph;
}

function readHeap(target: Target, heap: ProcessHeap, onProgress: ReportProgress): void {
  onProgress({ phase: 'Reading malloc’s blocks', fraction: null });
  const found = findArenas(target) ?? { arenas: [], image: null };
  const regions = divideMemory(target, heap.claimed, found.arenas);
  const malloc = readMalloc(target, found, regions.mappedChunks, heap);
  const { blocks, unwalked } = malloc;
  // A second pass over the same pages would make the cache keep them all.
  target.memory.dropCache();
  const types = new BlockTypes();
  const rtti = new RttiTypes(target, types);
  const graph = inWalkOrder(blocks, readBlockGraph(target, blocks, rtti, onProgress), regions);
  const traced = {
    target,
    regions,
    blocks,
    graph,
    unwalked,
    ignored: found.arenas.map(({ state }) => state),
  };
  heap.isComplete &&= !target.isCut;
  const globals = globalSets(traced);
  const typing = typeBlocks(traced, globals, types, rtti, heap.graph.totalBytes());
  const holders = findHolders(
    heap,
    traced,
    globals,
    findDoubtfulEdges(traced, types, typing, globals),
    (block) => typing?.ownership.isStorage(block) ?? false,
  );
  target.memory.dropCache();
  // Another runtime's heap is whole all the same.
  if (heap.graph.objectCount === 0) heap.isComplete &&= malloc.missingBytes === 0;
  const dead = addBlocks(heap, traced, types, holders, typing);
  heap.unreachable = holders.isExhaustive && malloc.totalBytes > 0 ? dead.unreachable : null;
  heap.damage = malloc.damage;
  if (blocks.count > 0) heap.gaps.push(CONSERVATIVE);
  addMallocParts(heap, target, malloc, dead);
  addOtherParts(heap, target, regions, found.arenas, malloc);
  addWarnings(heap, malloc, found.arenas);
}

export const READER: ProcessReader = {
  recognises: ({ holdsHeap }) => holdsHeap,
  attach: (target) => ({
    readHeap: (heap, onProgress) => readHeap(target(), heap, onProgress),
    contents: (stored, earlier) => blockContents(target().memory, stored, earlier),
  }),
};
