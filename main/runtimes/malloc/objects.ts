// Adds blocks and their roots to the process's graph.
import type { Area, DeadArea } from '../../../shared/contract.ts';
import { gathered, IntList, newColumn } from '../../models/columns.ts';
import { HeapBuilder } from '../../models/heap-builder.ts';
import { ROOT } from '../../models/heap.ts';
import type { ProcessHeap } from '../process-heap.ts';
import { type BlockTypes, UNTYPED } from './block-types.ts';
import { ContainerObjects, isInside } from './container-objects.ts';
import { EdgeLabels } from './edge-labels.ts';
import type { Holders, TracedMemory } from './holders.ts';
import { type Root, rootSite } from './roots.ts';
import { NO_SHAPE } from './typing/shapes.ts';
import type { Typing } from './typing/type-blocks.ts';

export type DeadTotals = Record<DeadArea, { objects: number; bytes: number }>;

const BATCH = 4096;

/** Reads that do not wait for each other overlap, so each column is gathered by itself, a batch at a time. */
function addInOrder(heap: HeapBuilder, { blocks, graph }: TracedMemory, order: Int32Array): void {
  for (let start = 0; start < order.length; start += BATCH) {
    const batch = order.subarray(start, start + BATCH);
    const [address, size] = [gathered(blocks.address, batch), gathered(blocks.size, batch)];
    const [site, first, end] = [graph.type, graph.firstEdge, graph.firstEdge.subarray(1)].map((column) =>
      gathered(column, batch),
    );
    const edges = new IntList(BATCH);
    for (let at = 0; at < batch.length; at++)
      for (let edge = first[at]; edge < end[at]; edge++) edges.push(edge);
    const [target, label] = [graph.edgeTarget, graph.edgeSlot].map((column) =>
      gathered(column, edges.toColumn()),
    );
    for (let at = 0, edge = 0; at < batch.length; at++) {
      for (let left = end[at] - first[at]; left > 0; left--, edge++)
        if (target[edge] !== ROOT) heap.addEdge(target[edge], label[edge]);
      heap.addObject(address[at], site[at], size[at]);
    }
  }
}

/** It uses up the graph of blocks. */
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
  // Later stages walk the graph, so objects are numbered by it and not by their addresses.
  const objectOf = newColumn(blocks.count);
  holders.order.forEach((block, at) => (objectOf[block] = graph.objectCount + at));
  const labels = new EdgeLabels(heap);
  const containers = new ContainerObjects(heap, labels, typing?.containers ?? []);
  const sitesIn = (area: Area | null): ((type: number) => number) => types.sitesIn(heap, area);
  const sites = {
    live: sitesIn(isOnlyHeap ? null : 'malloc'),
    unreachable: sitesIn('unreachable'),
    finalizing: sitesIn('finalizing'),
  };
  const dead: DeadTotals = { unreachable: { objects: 0, bytes: 0 }, finalizing: { objects: 0, bytes: 0 } };

  // In the order of the addresses, which is that of the columns. Each edge gets its object and its label in place.
  for (let block = 0; block < blocks.count; block++) {
    const [size, area] = [blocks.size[block], holders.deadArea(block)];
    const shape =
      typing && typing.shapeOf[block] !== NO_SHAPE ? typing.shapes[typing.shapeOf[block]] : undefined;
    const inner = containers.takeFrom(
      area === null ? shape : undefined,
      blocks.address[block],
      objectOf[block],
    );
    for (let edge = firstEdge[block]; edge < firstEdge[block + 1]; edge++) {
      const [target, slot] = [edgeTarget[edge], edgeSlot[edge]];
      // What is dead keeps nothing alive, and a container's storage is kept only by it.
      const isWeak =
        area !== null
          ? holders.deadArea(target) !== area
          : holders.isStale(block, target) || typing?.ownership.isBorrowed(block, target);
      const isLeftOut = inner.length > 0 && isInside(inner, blocks.address[block] + 8 * slot);
      edgeTarget[edge] = isLeftOut ? ROOT : isWeak ? ~objectOf[target] : objectOf[target];
      edgeSlot[edge] = labels.of(shape, slot, size / 8);
    }
    const own = type[block] === UNTYPED ? types.ofSize(size) : type[block];
    type[block] = area === null ? sites.live(own) : sites[area](own);
    if (area === null) continue;
    dead[area].objects++;
    dead[area].bytes += size;
  }
  addInOrder(graph, traced, holders.order);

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
          objectOf[block.values[at]],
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
  containers.addAll(blocks, objectOf);
  const [{ block, slot: holder }, label] = [holders.foreign, heap.label('address')];
  for (let at = 0; at < block.length; at++)
    graph.addLateEdge(holder.values[at], objectOf[block.values[at]], label);
  return dead;
}
