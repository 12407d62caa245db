// Accounts for the memory that GHC's block allocator has, by a sweep over its block descriptors.
import type { Memory } from '../../../target/memory.ts';
import type { AddressRange, Module } from '../../../target/module.ts';
import { bytesIn, union, without } from '../../../target/ranges.ts';
import { residentBytes } from '../../../target/residency.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { BLOCK, FIRST_BLOCK, MEGABLOCK, WORD } from '../layout.ts';
import { GHC_PARTS } from '../memory-parts.ts';
import type { Traced } from '../process.ts';
import { COMPACT, DESCRIPTOR, descriptorOf, isMegablock, NONMOVING } from './blocks.ts';
import { pointersIn } from './variables.ts';

const FREE_NODE = { previous: 0, next: 8, address: 16, size: 24 };
const EVENT_BUFFER = { begin: 0, position: 8, size: 24, stride: 40 };
const EVENT_BUFFER_BYTES = 2 * MEGABLOCK;

interface Allocator {
  memory: Memory;
  runtime: Module;
  collecting: boolean;
  /** The mappings of its heap. */
  ranges: AddressRange[];
}

/**
 * Megablocks that went back to the system stay in a core, with believable descriptors. They are those on the runtime's
 * free list and above its high watermark, and both are found among its variables by their shape.
 */
function returnedRanges({ memory, ranges }: Allocator, variables: number[]): AddressRange[] {
  const [start, end] = [ranges[0].start, ranges[ranges.length - 1].end];
  const isBoundary = (address: number): boolean =>
    address % MEGABLOCK === 0 && address >= start && address <= end;
  const returned: AddressRange[] = [];
  for (const head of variables.filter((pointer) => pointer % WORD === 0)) {
    for (let [previous, node] = [0, head]; memory.word(node + FREE_NODE.previous) === previous;) {
      const [address, size] = [memory.word(node + FREE_NODE.address), memory.word(node + FREE_NODE.size)];
      if (size === 0 || !isBoundary(address) || !isBoundary(address + size)) break;
      returned.push({ start: address, end: address + size });
      [previous, node] = [node, memory.word(node + FREE_NODE.next)];
    }
  }
  const watermark = Math.max(...variables.filter(isBoundary));
  return union(watermark > start ? [...returned, { start: watermark, end }] : returned);
}

/** The runtime takes one for itself and one for each capability, even with no eventlog. */
function eventBuffers({ memory, runtime }: Allocator, variables: number[]): number[] {
  const isBuffer = (at: number): boolean =>
    memory.word(at + EVENT_BUFFER.size) === EVENT_BUFFER_BYTES &&
    memory.has(memory.word(at + EVENT_BUFFER.begin), EVENT_BUFFER_BYTES) &&
    memory.word(at + EVENT_BUFFER.position) >= memory.word(at + EVENT_BUFFER.begin);
  const found: number[] = [];
  for (const { start, end } of runtime.bss)
    for (let at = Math.ceil(start / WORD) * WORD; at < end; at += WORD) if (isBuffer(at)) found.push(at);
  for (const array of variables) for (let at = array; isBuffer(at); at += EVENT_BUFFER.stride) found.push(at);
  return found.map((at) => memory.word(at + EVENT_BUFFER.begin));
}

interface Sweep {
  /** All the megablocks that have descriptors, or belong to a group that has. */
  swept: AddressRange[];
  free: AddressRange[];
  nursery: number;
  liveInNursery: number;
  /** The bytes that objects take in the other blocks, alive or not. */
  filled: number;
}

function sweep(memory: Memory, ranges: AddressRange[], traced: Traced): Sweep {
  const found: Sweep = { swept: [], free: [], nursery: 0, liveInNursery: 0, filled: 0 };
  const addGroup = (start: number, end: number): void => {
    const descriptor = descriptorOf(start);
    const flags = memory.u16(descriptor + DESCRIPTOR.flags);
    if (memory.i32(descriptor + DESCRIPTOR.free + 4) === -1) found.free.push({ start, end });
    else if (flags === 0) {
      found.nursery += end - start;
      for (let block = start; block < end; block += BLOCK) found.liveInNursery += traced.liveBytesIn(block);
    } else if (flags & (COMPACT | NONMOVING) || traced.hasLiveArrays(descriptor)) found.filled += end - start;
    else found.filled += Math.max(0, Math.min(end, memory.word(descriptor + DESCRIPTOR.free)) - start);
  };
  for (const range of ranges) {
    for (let base = Math.ceil(range.start / MEGABLOCK) * MEGABLOCK; base + MEGABLOCK <= range.end;) {
      let block = base + FIRST_BLOCK;
      if (!isMegablock(memory, base)) {
        base += MEGABLOCK;
        continue;
      }
      // A large group goes on through further megablocks, which have no descriptors.
      for (let end; block < base + MEGABLOCK; block = end) {
        const count = Math.max(1, memory.u32(descriptorOf(block) + DESCRIPTOR.blockCount));
        addGroup(block, (end = Math.min(range.end, block + count * BLOCK)));
      }
      const next = Math.min(range.end, Math.ceil(block / MEGABLOCK) * MEGABLOCK);
      found.swept.push({ start: base, end: next });
      base = next;
    }
  }
  return found;
}

export function accountForMemory(heap: ProcessHeap, allocator: Allocator, traced: Traced): void {
  const { memory, runtime, ranges } = allocator;
  const variables = [...pointersIn(memory, runtime.bss)];
  const inUse = without(ranges, returnedRanges(allocator, variables));
  const { swept, free, nursery, liveInNursery, filled } = sweep(memory, inUse, traced);
  const { liveBytes, pinnedWaste } = traced;
  const garbage = Math.max(0, filled - (liveBytes - liveInNursery) - pinnedWaste);
  const explained = liveBytes + garbage + pinnedWaste + nursery - liveInNursery + bytesIn(free);
  const [freeResident, returned] = [free, without(ranges, swept)].map((part) => residentBytes(memory, part));
  heap.addPart('live', GHC_PARTS.live, liveBytes);
  heap.addPart('garbage', GHC_PARTS.garbage, garbage);
  heap.addPart('pinned-waste', GHC_PARTS.pinned, pinnedWaste);
  heap.addPart(
    'spare',
    allocator.collecting ? GHC_PARTS.collecting : GHC_PARTS.nursery,
    nursery - liveInNursery,
  );
  heap.addPart('spare', GHC_PARTS.free, bytesIn(free), freeResident);
  heap.addPart('spare', GHC_PARTS.slop, bytesIn(swept) - explained);
  heap.addPart('other', GHC_PARTS.returned, returned, returned);
  heap.resident += residentBytes(memory, without(union(swept), free)) + freeResident + returned;
  heap.claimed.push(...ranges);
  for (const buffer of eventBuffers(allocator, variables)) heap.overhead.set(buffer, GHC_PARTS.eventBuffers);
}
