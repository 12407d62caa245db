// Panning and zooming, in shares of a graph's width.
import type { Viewport } from '../../shared/contract.ts';

export const WHOLE: Viewport = { from: 0, to: 1 };
/** A nanosecond in a quarter of an hour. Much closer, and rounding would show. */
const NARROWEST = 1e-12;

export function isWhole({ from, to }: Viewport): boolean {
  return from === 0 && to === 1;
}

/** Moved, if need be, so that it is all inside the graph. */
export function viewportAt(from: number, width: number): Viewport {
  const kept = Math.min(1, Math.max(NARROWEST, width));
  const start = Math.max(0, Math.min(from, 1 - kept));
  return { from: start, to: Math.min(1, start + kept) };
}

/** `by` is a share of the viewport. */
export function panned({ from, to }: Viewport, by: number): Viewport {
  return viewportAt(from + by * (to - from), to - from);
}

/** What is at `pivot`, a share of the viewport, stays where it is. A factor below 1 goes closer. */
export function zoomed({ from, to }: Viewport, factor: number, pivot = 0.5): Viewport {
  const width = Math.max(NARROWEST, (to - from) * factor);
  return viewportAt(from + pivot * (to - from - width), width);
}

/** The nearest viewport in which some of a span is seen, at `leastShare` of the width or more. */
export function showing(viewport: Viewport, span: Viewport, leastShare: number): Viewport {
  const [width, spanWidth] = [viewport.to - viewport.from, span.to - span.from];
  const isWideEnough = spanWidth >= width * leastShare;
  if (isWideEnough && span.to > viewport.from && span.from < viewport.to) return viewport;
  const wanted = isWideEnough ? width : spanWidth / Math.sqrt(leastShare);
  return viewportAt((span.from + span.to - wanted) / 2, wanted);
}

/** A little more than a viewport, on a grid, so that small moves need no new boxes. `scale` is at most twice its width. */
export function surroundings({ from, to }: Viewport): Viewport & { scale: number } {
  const scale = 2 ** Math.ceil(Math.log2(to - from));
  const step = scale / 8;
  return {
    from: Math.max(0, (Math.floor(from / step) - 1) * step),
    to: Math.min(1, (Math.ceil(to / step) + 1) * step),
    scale,
  };
}
