// Adds blocks and their roots to the process's graph.
import type { Area, DeadArea } from '../../../shared/contract.ts';
import { release } from '../../models/columns.ts';
import { HeapBuilder } from '../../models/heap-builder.ts';
import { ROOT } from '../../models/heap.ts';
import type { ProcessHeap } from '../process-heap.ts';
import { slotOf } from './block-graph.ts';
import { type BlockTypes, UNTYPED } from './block-types.ts';
import { ContainerObjects, isInside } from './container-objects.ts';
import { EdgeLabels } from './edge-labels.ts';
import type { Holders, TracedMemory } from './holders.ts';
import { type Root, rootSite } from './roots.ts';
import { NO_SHAPE } from './typing/shapes.ts';
import type { Typing } from './typing/type-blocks.ts';

export type DeadTotals = Record<DeadArea, { objects: number; bytes: number }>;

/** It uses up the blocks and their graph. */
export function addBlocks(
  heap: ProcessHeap,
  traced: TracedMemory,
  types: BlockTypes,
  holders: Holders,
  typing: Typing | null,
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
  const firstObject = graph.objectCount;
  const labels = new EdgeLabels(heap);
  const containers = new ContainerObjects(heap, labels, typing?.containers ?? []);
  const sitesIn = (area: Area | null): ((type: number) => number) => types.sitesIn(heap, area);
  const sites = {
    live: sitesIn(isOnlyHeap ? null : 'malloc'),
    unreachable: sitesIn('unreachable'),
    finalizing: sitesIn('finalizing'),
  };
  const dead: DeadTotals = { unreachable: { objects: 0, bytes: 0 }, finalizing: { objects: 0, bytes: 0 } };

  for (let block = 0; block < blocks.count; block++) {
    const size = blocks.size[block];
    const area = holders.deadArea(block);
    const shape =
      typing && typing.shapeOf[block] !== NO_SHAPE ? typing.shapes[typing.shapeOf[block]] : undefined;
    const inner = containers.takeFrom(
      area === null ? shape : undefined,
      blocks.address[block],
      firstObject + block,
    );
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) {
      const target = edgeTarget[edge];
      const slot = slotOf(edgeSlot[edge]);
      if (inner.length > 0 && isInside(inner, blocks.address[block] + 8 * slot)) continue;
      // What is dead keeps nothing alive, and a container's storage is kept only by it.
      const isWeak = area !== null ? holders.deadArea(target) !== area : holders.isStale(block, edge);
      graph.addEdge(
        isWeak ? ~(firstObject + target) : firstObject + target,
        labels.of(shape, slot, size / 8),
      );
    }
    const own = type[block] === UNTYPED ? types.ofSize(size) : type[block];
    graph.addObject(blocks.address[block], area === null ? sites.live(own) : sites[area](own), size);
    if (area === null) continue;
    dead[area].objects++;
    dead[area].bytes += size;
  }
  release(firstEdge, edgeTarget, edgeSlot, type, blocks.address, blocks.size);

  const none = heap.label('');
  const addRoot = (root: Root): number => {
    const [{ site, address, pointers }, shape] = [root, typing?.globals.get(root)];
    const [{ block, slot }, inner] = [pointers, containers.takeFrom(shape, address, graph.objectCount)];
    const words = slot.values[slot.length - 1];
    // The global's own name is that of a pointer or a container.
    const hasLabels = address !== 0 && (!shape || shape.stride > 0 || site.owner !== null);
    for (let at = 0; at < block.length; at++)
      if (!isInside(inner, address + 8 * slot.values[at]))
        graph.addEdge(
          firstObject + block.values[at],
          hasLabels ? labels.of(shape, slot.values[at], words) : none,
        );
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
  containers.addAll(blocks, firstObject);
  const [{ block, slot: holder }, label] = [holders.foreign, heap.label('address')];
  for (let at = 0; at < block.length; at++)
    graph.addLateEdge(holder.values[at], firstObject + block.values[at], label);
  return dead;
}
