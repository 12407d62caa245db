// Adds blocks and their roots to the process's graph.
import type { Area, DeadArea } from '../../../shared/contract.ts';
import { HeapBuilder } from '../../models/heap-builder.ts';
import { elementLabel, ROOT } from '../../models/heap.ts';
import type { ProcessHeap } from '../process-heap.ts';
import { type BlockTypes, UNTYPED } from './block-types.ts';
import type { Holders, TracedMemory } from './holders.ts';
import { type Root, rootSite } from './roots.ts';

/** In anything larger, a pointer goes by its index among the words, as in an array. */
const MAX_STRUCTURE_WORDS = 512;
const MAX_ELEMENT = 2 ** 29 - 1;

export type DeadTotals = Record<DeadArea, { objects: number; bytes: number }>;

export function addBlocks(
  heap: ProcessHeap,
  traced: TracedMemory,
  types: BlockTypes,
  holders: Holders,
): DeadTotals {
  const {
    blocks,
    graph: { firstEdge, edgeTarget, edgeSlot, type },
  } = traced;
  const isOnlyHeap = heap.graph.objectCount === 0;
  if (isOnlyHeap) {
    heap.graph = new HeapBuilder(Math.max(blocks.count, edgeTarget.length) * 1.5);
    heap.graph.addObject(0, heap.addSite(rootSite('All roots', 'root')), 0);
  }
  const { graph } = heap;
  const first = graph.objectCount;
  const offsets: (number | undefined)[] = [];
  const labelOf = (slot: number, words: number): number =>
    words > MAX_STRUCTURE_WORDS
      ? elementLabel(Math.min(slot, MAX_ELEMENT))
      : (offsets[slot] ??= heap.label(`+${slot * 8}`));
  const sitesIn = (area: Area | null): ((type: number) => number) => types.sitesIn(heap, area);
  const sites = {
    live: sitesIn(isOnlyHeap ? null : 'malloc'),
    unreachable: sitesIn('unreachable'),
    finalizing: sitesIn('finalizing'),
  };
  const dead: DeadTotals = { unreachable: { objects: 0, bytes: 0 }, finalizing: { objects: 0, bytes: 0 } };

  for (let block = 0; block < blocks.count; block++) {
    const [size, area] = [blocks.size[block], holders.deadArea(block)];
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) {
      // What is dead keeps nothing alive.
      const isWeak = area !== null && holders.deadArea(edgeTarget[edge]) !== area;
      const target = first + edgeTarget[edge];
      graph.addEdge(isWeak ? ~target : target, labelOf(edgeSlot[edge], size / 8));
    }
    graph.addObject(
      blocks.address[block],
      sites[area ?? 'live'](type[block] === UNTYPED ? types.ofSize(size) : type[block]),
      size,
    );
    if (area === null) continue;
    dead[area].objects++;
    dead[area].bytes += size;
  }

  const none = heap.label('');
  const addRoot = ({ site, address, pointers: { block, slot } }: Root): number => {
    const words = slot.values[slot.length - 1];
    for (let at = 0; at < block.length; at++)
      graph.addEdge(first + block.values[at], address === 0 ? none : labelOf(slot.values[at], words));
    graph.addObject(address, heap.addSite(site), 0);
    return graph.objectCount - 1;
  };
  for (const { name, roots } of holders.sets) {
    const members = roots.map(addRoot);
    for (const member of members) {
      if (name === null) graph.addLateEdge(ROOT, member, none);
      else graph.addEdge(member, none);
    }
    if (name === null) continue;
    graph.addLateEdge(ROOT, graph.objectCount, none);
    graph.addObject(0, heap.addSite(rootSite(name, 'root')), 0);
  }
  const [{ block, slot: holder }, label] = [holders.foreign, heap.label('address')];
  for (let at = 0; at < block.length; at++)
    graph.addLateEdge(holder.values[at], first + block.values[at], label);
  return dead;
}
