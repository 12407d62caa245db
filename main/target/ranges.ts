// Sets of addresses, as sorted ranges that do not overlap.
import { firstIndex } from '../../shared/util/binary-search.ts';
import { type AddressRange, byStart } from './module.ts';

export const bytesIn = (ranges: AddressRange[]): number =>
  ranges.reduce((sum, { start, end }) => sum + end - start, 0);

/** Sorts any ranges, and joins those that touch. */
export function union(ranges: AddressRange[]): AddressRange[] {
  const joined: AddressRange[] = [];
  for (const { start, end } of ranges.toSorted(byStart)) {
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) joined.push({ start, end });
  }
  return joined;
}

/** What `ranges` have outside `removed`, which can be in any order. */
export function without(ranges: AddressRange[], removed: AddressRange[]): AddressRange[] {
  const holes = union(removed);
  return ranges.flatMap(({ start, end }) => {
    const left: AddressRange[] = [];
    let from = start;
    let at = firstIndex(holes.length, (index) => holes[index].end > start);
    for (; at < holes.length && holes[at].start < end; from = holes[at++].end)
      if (holes[at].start > from) left.push({ start: from, end: holes[at].start });
    if (from < end) left.push({ start: from, end });
    return left;
  });
}

export const within = (ranges: AddressRange[], kept: AddressRange[]): AddressRange[] =>
  without(ranges, without(ranges, kept));
