// Between times and pixels, and the ways to move through time.
import type { TimeRange, TimeWindow } from '../../shared/contract.ts';

/** Clocks say nothing finer. */
export const SHORTEST_VIEW = 100;

export const lengthOf = ({ start, end }: TimeRange): number => end - start;

export const xOf = (view: TimeWindow, time: number): number =>
  ((time - view.start) / lengthOf(view)) * view.width;

export const timeAt = (view: TimeWindow, x: number): number => view.start + (x / view.width) * lengthOf(view);

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(value, most));

export const between = (one: number, other: number): TimeRange => ({
  start: Math.min(one, other),
  end: Math.max(one, other),
});

/** The nearest range that can be shown of a run: inside it, and as long as it was if possible. */
export function fitted(range: TimeRange, duration: number): TimeRange {
  const whole = Math.max(duration, SHORTEST_VIEW);
  const length = clamp(lengthOf(range), SHORTEST_VIEW, whole);
  const start = clamp(range.start - (length - lengthOf(range)) / 2, 0, whole - length);
  return { start, end: start + length };
}

/** `factor` times as long, with `anchor` staying where it is on screen. */
export function zoomed(range: TimeRange, factor: number, anchor: number): TimeRange {
  const scale = Math.max(factor, SHORTEST_VIEW / lengthOf(range));
  return { start: anchor - (anchor - range.start) * scale, end: anchor + (range.end - anchor) * scale };
}

export const shifted = ({ start, end }: TimeRange, by: number): TimeRange => ({
  start: start + by,
  end: end + by,
});

/** Longer on each side by a share of its length. */
export function widened(range: TimeRange, share: number): TimeRange {
  const margin = lengthOf(range) * share;
  return { start: range.start - margin, end: range.end + margin };
}

/** The smallest of 1, 2, 5, 10, 20… that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
}

/** The multiples of `step` in a range. */
export function multiplesIn({ start, end }: TimeRange, step: number): number[] {
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.floor(end / step) - first + 1 }, (_, index) => (first + index) * step);
}
