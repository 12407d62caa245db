// Accounts for the memory of Go's heap. What Go has only reserved is not writable, so it is in no part.
import { bytesIn, union, within, without } from '../../../target/ranges.ts';
import { residentBytes } from '../../../target/residency.ts';
import type { Target } from '../../../target/target.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { GO_PARTS } from '../memory-parts.ts';
import type { DwarfTypes } from '../types/dwarf-types.ts';
import { fieldOf } from '../types/go-type.ts';
import type { Spans } from './spans.ts';

/** `HeapReleased`. Pages of zeros do not tell it, since programs write zeros too. */
function releasedBytes(memory: Target['memory'], types: DwarfTypes | null): number | null {
  const controller = types?.globals.find(({ name }) => name === 'runtime.gcController');
  const field = fieldOf(controller?.type(), 'heapReleased');
  const address = controller && field && controller.address + field.offset;
  return address && memory.has(address) ? memory.word(address) : null;
}

export function accountForMemory(
  heap: ProcessHeap,
  { memory, writable }: Target,
  spans: Spans,
  liveBytes: number,
  types: DwarfTypes | null,
): void {
  const inUse = union(spans.all);
  const mapped = union(writable).filter((mapping) => within([mapping], inUse).length > 0);
  const stacks = without(within(union(spans.manual), mapped), inUse);
  const free = without(mapped, [...inUse, ...stacks]);
  const taken = spans.all.reduce((sum, { takenCount, slotBytes }) => sum + takenCount * slotBytes, 0);
  const released = releasedBytes(memory, types);
  const kept = released === null ? residentBytes(memory, free) : Math.max(0, bytesIn(free) - released);
  const [ofObjects, ofStacks] = [inUse, stacks].map((ranges) =>
    released === null ? residentBytes(memory, ranges) : bytesIn(ranges),
  );
  heap.addPart('live', GO_PARTS.live, liveBytes);
  heap.addPart('garbage', GO_PARTS.garbage, taken - liveBytes);
  heap.addPart('spare', GO_PARTS.slots, bytesIn(inUse) - Math.max(taken, liveBytes));
  if (released === null) heap.addPart('spare', GO_PARTS.free, bytesIn(free));
  else {
    heap.addPart('spare', GO_PARTS.idle, kept, kept);
    heap.addPart('spare', GO_PARTS.released, bytesIn(free) - kept, 0);
  }
  heap.addPart('stack', GO_PARTS.stacks, bytesIn(stacks), ofStacks);
  heap.resident += ofObjects + kept + ofStacks;
  heap.claimed.push(...mapped);
}
