// Accounts for the memory of Go's heap. What Go has only reserved is not writable, so it is in no part.
import { bytesIn, union, within, without } from '../../../target/ranges.ts';
import { residentBytes } from '../../../target/residency.ts';
import type { Target } from '../../../target/target.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { GO_PARTS } from '../memory-parts.ts';
import type { Spans } from './spans.ts';

export function accountForMemory(
  heap: ProcessHeap,
  { memory, writable }: Target,
  spans: Spans,
  liveBytes: number,
): void {
  const inUse = union(spans.all);
  const mapped = union(writable).filter((mapping) => within([mapping], inUse).length > 0);
  const stacks = without(within(union(spans.manual), mapped), inUse);
  const free = without(mapped, [...inUse, ...stacks]);
  const taken = spans.all.reduce((sum, { takenCount, slotBytes }) => sum + takenCount * slotBytes, 0);
  // The system zeroes the pages that Go releases.
  const [idle, ofStacks] = [residentBytes(memory, free), residentBytes(memory, stacks)];
  heap.addPart('live', GO_PARTS.live, liveBytes);
  heap.addPart('garbage', GO_PARTS.garbage, taken - liveBytes);
  heap.addPart('spare', GO_PARTS.slots, bytesIn(inUse) - Math.max(taken, liveBytes));
  heap.addPart('spare', GO_PARTS.idle, idle, idle);
  heap.addPart('spare', GO_PARTS.released, bytesIn(free) - idle, 0);
  heap.addPart('stack', GO_PARTS.stacks, bytesIn(stacks), ofStacks);
  heap.resident += residentBytes(memory, inUse) + idle + ofStacks;
  heap.claimed.push(...mapped);
}
