// The start and end of each sample of a thread, on the horizontal axis of a flame chart.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { IntList } from '../../models/columns.ts';

/** They are in order, and do not overlap. */
export interface SampleSpans {
  start: Float64Array;
  end: Float64Array;
  /** The samples that do not start where the one before ends. */
  afterGaps: Int32Array;
}

/** The median is taken from about this many intervals. */
const MEASURED_INTERVALS = 1000;

function usualInterval(time: Float64Array): number {
  const intervals: number[] = [];
  for (let at = 1; at < time.length; at += Math.ceil(time.length / MEASURED_INTERVALS))
    if (time[at] > time[at - 1]) intervals.push(time[at] - time[at - 1]);
  return intervals.sort((a, b) => a - b).at(intervals.length >> 1) ?? 1;
}

/** A sample lasts for its duration, or without one for the usual interval. A gap that is only jitter is closed. */
export function spansInTime(time: Float64Array, duration: Float64Array | null): SampleSpans {
  const interval = usualInterval(time);
  const end = new Float64Array(time.length);
  const afterGaps = new IntList();
  for (let at = 0; at < time.length; at++) {
    const length = Math.max(0, duration ? duration[at] : interval);
    const next = at + 1 < time.length ? time[at + 1] : Infinity;
    end[at] = next - time[at] <= length + Math.min(length, interval) / 2 ? next : time[at] + length;
    if (end[at] < next) afterGaps.push(at + 1);
  }
  return { start: time, end, afterGaps: afterGaps.toColumn() };
}

export function spansEndToEnd(weight: Float64Array): SampleSpans {
  const edges = new Float64Array(weight.length + 1);
  for (let at = 0; at < weight.length; at++) edges[at + 1] = edges[at] + Math.max(0, weight[at]);
  return { start: edges.subarray(0, -1), end: edges.subarray(1), afterGaps: new Int32Array(0) };
}

/** The first and last sample of the gapless run that includes this one. */
export function stretchAround({ start, afterGaps }: SampleSpans, sample: number): [number, number] {
  const gap = firstIndex(afterGaps.length, (at) => afterGaps[at] > sample);
  return [gap === 0 ? 0 : afterGaps[gap - 1], (afterGaps.at(gap) ?? start.length) - 1];
}

/** The first sample that ends after a point. */
export const sampleFrom = ({ end }: SampleSpans, point: number): number =>
  firstIndex(end.length, (sample) => end[sample] > point);

/** The samples between `from` and `to` that are on a grid; all of them if its spacing is 0. */
export function samplesOnGrid(spans: SampleSpans, from: number, to: number, spacing: number): number[] {
  const { start, end } = spans;
  const chosen: number[] = [];
  for (let point = from; point < to;) {
    const at = sampleFrom(spans, point);
    if (at === end.length || start[at] >= to) break;
    // After a gap, the first sample is taken, so that a lone one is never lost.
    chosen.push(at);
    point = spacing > 0 ? Math.max(end[at], Math.ceil(end[at] / spacing) * spacing) : end[at];
  }
  return chosen;
}
