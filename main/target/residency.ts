// A core does not say which pages were resident. Those that are not all zeros come within a percent of it.
import type { Memory } from './memory.ts';
import type { AddressRange } from './module.ts';
import { bytesIn } from './ranges.ts';

export const PAGE = 4096;
export const SLAB_BYTES = 64 * PAGE;
const MAX_SAMPLES = 512;
/** Its multiples spread evenly and follow no period that a heap could have. */
const GOLDEN_RATIO = 0.618033988749895;
const ZEROS = Buffer.alloc(PAGE);

export const pageStart = (address: number): number => address - (address % PAGE);
export const pageEnd = (address: number): number => Math.ceil(address / PAGE) * PAGE;

const isTouched = (bytes: Buffer, from: number, to: number): boolean =>
  bytes.compare(ZEROS, 0, to - from, from, to) !== 0;

/**
 * Reads all of some ranges, and gives the pages that are not all zeros. `claims` sees the start of each, and can take
 * it out of the answer with what follows: it gives how many bytes, or 0.
 */
export function touchedRanges(
  memory: Memory,
  ranges: AddressRange[],
  claims?: (address: number, rest: number, page: Buffer) => number,
): AddressRange[] {
  const touched: AddressRange[] = [];
  const slab = Buffer.allocUnsafe(SLAB_BYTES);
  for (const { start, end } of ranges) {
    for (let at = start, [loaded, loadedEnd] = [0, 0]; at < end;) {
      if (at >= loadedEnd) {
        [loaded, loadedEnd] = [at, Math.min(end, pageStart(at) + SLAB_BYTES)];
        memory.readInto(slab.subarray(0, loadedEnd - loaded), at);
      }
      let next = Math.min(end, pageStart(at) + PAGE);
      if (isTouched(slab, at - loaded, next - loaded)) {
        const claimed = claims?.(at, end - at, slab.subarray(at - loaded, next - loaded)) ?? 0;
        const last = touched.at(-1);
        if (claimed > 0) next = at + claimed;
        else if (last?.end === at) last.end = next;
        else touched.push({ start: at, end: next });
      }
      at = next;
    }
  }
  return touched;
}

/** Exact for a few pages. Of more, one is read in each of a few hundred equal stretches. */
export function residentBytes(memory: Memory, ranges: AddressRange[]): number {
  const bytes = bytesIn(ranges);
  const samples = Math.min(MAX_SAMPLES, Math.ceil(bytes / PAGE));
  const page = Buffer.allocUnsafe(PAGE);
  let [touched, range, passed] = [0, 0, 0];
  for (let sample = 0; sample < samples; sample++) {
    const offset = ((sample + ((sample * GOLDEN_RATIO) % 1)) * bytes) / samples;
    for (; offset >= passed + ranges[range].end - ranges[range].start; range++)
      passed += ranges[range].end - ranges[range].start;
    memory.readInto(page, pageStart(Math.floor(ranges[range].start + offset - passed)));
    if (isTouched(page, 0, PAGE)) touched++;
  }
  return samples === 0 ? 0 : Math.round((bytes * touched) / samples);
}
