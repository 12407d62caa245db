import type { BandChart } from '../../shared/contract.ts';
import { firstIndex } from '../../shared/util/binary-search.ts';

/** For each band from the bottom up, and then for the rest of the heap: its upper edge at each census. */
export function upperEdges({ total, bytes }: BandChart): Float64Array[] {
  let below = new Float64Array(total.length);
  return [...bytes.map((band) => (below = below.map((sum, at) => sum + band[at]))), total];
}

/** The index of the nearest of some ascending times; -1 if there are none. */
export function nearest(times: ArrayLike<number>, time: number): number {
  const after = firstIndex(times.length, (at) => times[at] >= time);
  if (after === times.length) return after - 1;
  return after > 0 && time - times[after - 1] <= times[after] - time ? after - 1 : after;
}

/** On the straight lines between points, and level beyond them. */
export function interpolated(xs: ArrayLike<number>, values: ArrayLike<number>, x: number): number {
  const after = firstIndex(xs.length, (at) => xs[at] >= x);
  if (after === 0 || after === xs.length) return values[Math.max(0, after - 1)];
  const share = (x - xs[after - 1]) / (xs[after] - xs[after - 1]);
  return values[after - 1] + share * (values[after] - values[after - 1]);
}

/** Every value at which those lines turn or end, from one `x` to another. */
export function valuesAcross(xs: number[], values: number[], from: number, to: number): number[] {
  const [first, last] = [from, to].map((x) => firstIndex(xs.length, (at) => xs[at] >= x));
  return [interpolated(xs, values, from), ...values.slice(first, last), interpolated(xs, values, to)];
}

/** The layer that is drawn at a point, and the census nearest to it. Null outside the chart. */
export function layerAt(
  times: Float64Array,
  edges: Float64Array[],
  time: number,
  bytes: number,
): { layer: number; census: number } | null {
  const isCovered = times.length === 1 || (time >= times[0] && time <= times[times.length - 1]);
  const layer = isCovered ? edges.findIndex((edge) => interpolated(times, edge, time) > bytes) : -1;
  return layer < 0 ? null : { layer, census: nearest(times, time) };
}
