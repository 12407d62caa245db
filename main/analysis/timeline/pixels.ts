import type { TimeRange, TimeWindow } from '../../../shared/contract.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';

const MAX_WIDTH = 16_384;

/** From the first index up to, but without, the second. */
export type Indexes = [from: number, to: number];

/** The times of an ascending column that lie in a range, or all of them. */
export function indexesIn(times: Float64Array, range?: TimeRange): Indexes {
  if (!range) return [0, times.length];
  const from = firstIndex(times.length, (at) => times[at] >= range.start);
  return [
    from,
    Math.max(
      from,
      firstIndex(times.length, (at) => times[at] > range.end),
    ),
  ];
}

/** Divides a window into its pixels. */
export class Pixels {
  readonly count: number;
  readonly start: number;
  readonly end: number;
  /** Of one pixel. */
  readonly duration: number;

  constructor({ start, end, width }: TimeWindow) {
    this.count = Math.min(MAX_WIDTH, Math.max(1, Math.round(width) || 1));
    this.start = start;
    this.end = end > start ? end : start + 1;
    this.duration = (this.end - start) / this.count;
  }

  /** For a time in the window. */
  at(time: number): number {
    return Math.min(this.count - 1, Math.floor((time - this.start) / this.duration));
  }

  /** The times of each pixel that has any. */
  *groups(times: Float64Array): Generator<Indexes> {
    const [first, last] = indexesIn(times, this);
    for (let from = first; from < last;) {
      const pixel = this.at(times[from]);
      const to = from + firstIndex(last - from, (step) => this.at(times[from + step]) > pixel);
      yield [from, to];
      from = to;
    }
  }

  /** What `choose` picks in each pixel, between the nearest times outside the window, so that lines reach its edges. */
  pick(times: Float64Array, choose: (group: Indexes) => number[]): Int32Array {
    const [first, last] = indexesIn(times, this);
    const inside = this.groups(times).flatMap(choose);
    return Int32Array.from([
      ...(first > 0 ? [first - 1] : []),
      ...inside,
      ...(last < times.length ? [last] : []),
    ]);
  }
}

/** The first of the largest, or with a `sign` of -1 of the smallest. */
export function indexOfMost(values: Float64Array, [from, to]: Indexes, sign = 1): number {
  let best = from;
  for (let at = from + 1; at < to; at++) if (sign * values[at] > sign * values[best]) best = at;
  return best;
}
