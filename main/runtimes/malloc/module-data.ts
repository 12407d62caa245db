import { PF_W, PT_LOAD } from '../../debuginfo/elf.ts';
import { Memory } from '../../target/memory.ts';
import type { AddressRange } from '../../target/module.ts';
import { bytesIn, union, within, without } from '../../target/ranges.ts';
import { PAGE, pageEnd, pageStart, SLAB_BYTES } from '../../target/residency.ts';
import type { LoadedImage, Target } from '../../target/target.ts';

/** The pages of a module's variables that the dump has and that could still be written. */
export function dataOf({ writable }: Target, image: LoadedImage): AddressRange[] {
  const stated = image.segments
    .filter(({ type, flags }) => type === PT_LOAD && flags & PF_W)
    .map(({ address, memorySize }) => ({
      start: pageStart(image.bias + address),
      end: pageEnd(image.bias + address + memorySize),
    }));
  if (stated.length > 0) return within(union(stated), writable);
  // The dynamic linker's list gives a library's extent only up to its read-only data.
  const inside = within([image], writable);
  return inside.length > 0 ? inside : writable.filter(({ start }) => start === image.end);
}

/** Of some pages of a module's data, the bytes that differ from its file. The others are not the process's own. */
export function writtenBytes(memory: Memory, { module }: LoadedImage, ranges: AddressRange[]): number {
  if (!module) return bytesIn(ranges);
  const file = new Memory(module.regions(true));
  const [dumped, stored] = [Buffer.allocUnsafe(SLAB_BYTES), Buffer.allocUnsafe(SLAB_BYTES)];
  let written = bytesIn(without(ranges, module.data));
  for (const { start, end } of within(ranges, module.data)) {
    for (let at = start; at < end; at += SLAB_BYTES) {
      const length = Math.min(SLAB_BYTES, end - at);
      memory.readInto(dumped.subarray(0, length), at);
      file.readInto(stored.subarray(0, length), at);
      for (let from = 0, to; from < length; from = to) {
        to = Math.min(length, pageStart(at + from) + PAGE - at);
        if (dumped.compare(stored, from, to, from, to) !== 0) written += to - from;
      }
    }
  }
  return written;
}
