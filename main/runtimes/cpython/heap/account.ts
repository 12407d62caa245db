// Python's parts of the process's memory.
import { formatBytes, formatCount, plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import type { Memory } from '../../../target/memory.ts';
import { bytesIn } from '../../../target/ranges.ts';
import { residentBytes } from '../../../target/residency.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { PYTHON_PARTS } from '../memory-parts.ts';
import type { Allocator } from './pools.ts';

const MIN_NAMED_GARBAGE_BYTES = 1e6;
const MAX_NAMED_TYPES = 3;

export interface Garbage {
  bytes: number;
  /** By site. */
  counts: Map<number, number>;
}

function garbageText({ sites }: ProcessHeap, { bytes, counts }: Garbage): string {
  const byName = Map.groupBy(counts, ([site]) => sites[site].typeFullName);
  const types = Array.from(byName, ([name, same]) => ({
    name,
    count: same.reduce((sum, [, count]) => sum + count, 0),
  }));
  const objects = types.reduce((sum, { count }) => sum + count, 0);
  // Python's own types are in any garbage, so the others come first.
  const named = types
    .sort((a, b) => Number(b.name.includes('.')) - Number(a.name.includes('.')) || b.count - a.count)
    .slice(0, MAX_NAMED_TYPES)
    .map(({ name, count }) => `${formatCount(count)} ${code(name)}`);
  return `Python’s garbage is left out of the heap: ${formatBytes(bytes)} in ${plural(objects, 'object')}, among them ${named.join(', ')}.`;
}

/** Call it before another runtime adds objects. `usedBytes` are those of the allocator's blocks. */
export function accountForMemory(
  heap: ProcessHeap,
  memory: Memory,
  { ranges }: Allocator,
  usedBytes: number,
  garbage: Garbage,
): void {
  const live = heap.graph.totalBytes();
  const pooled = live + garbage.bytes - heap.counted.bytes.toColumn().reduce((sum, bytes) => sum + bytes, 0);
  const [free, resident] = [bytesIn(ranges) - Math.max(usedBytes, pooled), residentBytes(memory, ranges)];
  heap.addPart('live', PYTHON_PARTS.live, live);
  heap.addPart('garbage', PYTHON_PARTS.garbage, garbage.bytes);
  heap.addPart('spare', PYTHON_PARTS.free, free);
  heap.addPart('other', PYTHON_PARTS.overhead, usedBytes - pooled);
  heap.resident += resident;
  for (const range of ranges) heap.claimed.push(range);
  if (garbage.bytes >= MIN_NAMED_GARBAGE_BYTES) heap.gaps.push(garbageText(heap, garbage));
}
