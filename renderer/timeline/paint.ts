// Each function draws an answer at its own times, so one that was asked for an earlier view still lands rightly.
import type { Marker, Pause, SeriesPoints, TimeWindow, TrackActivity } from '../../shared/contract.ts';
import { SPAN_KINDS } from '../../shared/contract/timeline.ts';
import { type Fill, LINES, PAUSE_FILL, SPAN_FILLS } from './colours.ts';
import type { Frame, Surface } from './lane.ts';
import { clamp, lengthOf, multiplesIn, roundStep, xOf } from './scale.ts';
import { interpolated, valuesAcross } from './stacking.ts';

const HEADROOM_PX = 8;
const RULE_GAP_PX = 26;
const LABEL_PX = 12;
/** Of the rules, at the left. */
const FIGURES_PX = 60;

const yOf = ({ height }: Frame, value: number, most: number): number =>
  height - (value / most) * (height - HEADROOM_PX);

export const valueAt = ({ height }: Frame, y: number, most: number): number =>
  ((height - y) / (height - HEADROOM_PX)) * most;

/** Never 0, so that it can be divided by. */
export const mostOf = (values: ArrayLike<number>[]): number =>
  values.reduce<number>((most, some) => Math.max(most, ...Array.from(some)), 1);

/** Level lines at round values, each with its figure. `least` is the value at the bottom, and `most` counts from it. */
export function paintRules(
  surface: Surface,
  most: number,
  format: (value: number) => string,
  least = 0,
): void {
  const { context, view, height } = surface;
  const step = roundStep((most * Math.min(RULE_GAP_PX, height / 3)) / (height - HEADROOM_PX));
  for (const value of multiplesIn({ start: least + step / 2, end: least + most }, step)) {
    const y = Math.round(yOf(surface, value - least, most));
    context.fillStyle = surface.muted;
    context.globalAlpha = 0.2;
    context.fillRect(0, y, view.width, 1);
    context.fillStyle = surface.page;
    context.globalAlpha = 0.9;
    context.fillRect(0, y - 6, context.measureText(format(value)).width + 8, 13);
    context.fillStyle = surface.muted;
    context.globalAlpha = 1;
    context.fillText(format(value), 4, y + 1);
  }
}

function paintLabel({ context }: Surface, text: string, x: number, y: number, room: number): void {
  if (room < 24) return;
  const fits = Math.floor((text.length * room) / context.measureText(text).width);
  if (fits >= text.length) context.fillText(text, x, y);
  else if (fits > 3) context.fillText(`${text.slice(0, fits - 1)}…`, x, y);
}

function hatch({ context, view, height, page }: Surface, area: Path2D): void {
  context.save();
  context.clip(area);
  context.beginPath();
  for (let x = 0; x < view.width + height; x += 6) {
    context.moveTo(x, 0);
    context.lineTo(x - height, height);
  }
  context.strokeStyle = page;
  context.stroke();
  context.restore();
}

export interface Layer {
  name: string;
  fill: Fill;
  /** Its upper edge. The layer before it gives the lower one. */
  edge: Float64Array;
  faded: boolean;
}

/** Writes a layer's name at the right-most place where it fits between its edges. */
function nameLayer(
  { context, view }: Surface,
  name: string,
  xs: number[],
  upper: number[],
  lower: number[],
): void {
  const { width } = context.measureText(name);
  const first = Math.max(FIGURES_PX, xs[0]);
  for (let x = Math.min(view.width, xs[xs.length - 1]) - width - 8; x >= first; x -= 24) {
    const top = Math.max(...valuesAcross(xs, upper, x, x + width));
    const bottom = Math.min(...valuesAcross(xs, lower, x, x + width));
    if (bottom - top >= LABEL_PX) return context.fillText(name, x, (top + bottom) / 2);
  }
}

export function paintLayers(surface: Surface, times: Float64Array, layers: Layer[], most: number): void {
  const { context, view, height } = surface;
  // A single census has no width of its own.
  const xs = times.length === 1 ? [0, view.width] : Array.from(times, (time) => xOf(view, time));
  let lower = xs.map(() => height);
  for (const { name, fill, edge, faded } of layers) {
    const upper = xs.map((_, at) => yOf(surface, edge[Math.min(at, edge.length - 1)], most));
    const area = new Path2D();
    xs.forEach((x, at) => area.lineTo(x, upper[at]));
    for (let at = xs.length - 1; at >= 0; at--) area.lineTo(xs[at], lower[at]);
    context.globalAlpha = faded ? 0.4 : 1;
    context.fillStyle = fill.colour;
    context.fill(area);
    context.globalAlpha = 1;
    if (fill.hatched && upper.some((y, at) => lower[at] - y > 1)) hatch(surface, area);
    context.fillStyle = faded || fill.hatched ? surface.ink : fill.ink;
    nameLayer(surface, name, xs, upper, lower);
    lower = upper;
  }
}

export function paintLines(surface: Surface, lines: SeriesPoints[], most: number): void {
  const { context, view } = surface;
  lines.forEach(({ time, value }, line) => {
    const { fill, dashes } = LINES[line % LINES.length];
    const xs = Array.from(time, (when) => xOf(view, when));
    const ys = Array.from(value, (one) => yOf(surface, one, most));
    context.strokeStyle = context.fillStyle = fill.colour;
    context.lineWidth = 1.5;
    context.lineJoin = 'bevel';
    context.setLineDash(dashes);
    context.beginPath();
    // Dashing a line that starts far out of view would take as long as if it were all in view.
    xs.forEach((x, at) => {
      const inside = clamp(x, -1, view.width + 1);
      context.lineTo(inside, inside === x ? ys[at] : interpolated(xs, ys, inside));
    });
    context.stroke();
    if (xs.length < view.width / 12) xs.forEach((x, at) => context.fillRect(x - 1.5, ys[at] - 1.5, 3, 3));
  });
}

function extentOf(view: TimeWindow, start: number, end: number): [x: number, width: number] {
  const left = Math.max(xOf(view, start), -1);
  return [left, Math.min(xOf(view, end), view.width + 1) - left];
}

/** As wide as each lasted, and as tall too, so that a long one stands out at any zoom. */
export function paintPauses(surface: Surface, pauses: Pause[], longest: number): void {
  const { context, view, height } = surface;
  context.fillStyle = PAUSE_FILL.colour;
  for (const pause of pauses) {
    const [x, width] = extentOf(view, pause.start, pause.end);
    const top = Math.min(yOf(surface, lengthOf(pause), longest), height - 2);
    if (width >= 0 && x <= view.width)
      context.fillRect(Math.min(x, view.width - 1), top, Math.max(width, 1), height - top);
  }
}

export function paintTrack(surface: Surface, asked: TimeWindow, { shares, spans }: TrackActivity): void {
  const { context, view, height } = surface;
  const [top, room] = [3, height - 6];
  const pixels = shares.running.length;
  const left = xOf(view, asked.start);
  const step = (xOf(view, asked.end) - left) / pixels;
  const filled = new Float32Array(pixels);
  for (const kind of SPAN_KINDS) {
    context.fillStyle = SPAN_FILLS[kind].colour;
    shares[kind].forEach((share, pixel) => {
      if (share <= 0) return;
      const tall = Math.max(share * room, 1);
      filled[pixel] = Math.min(filled[pixel] + tall, room);
      const x = Math.round(left + pixel * step);
      context.fillRect(x, top + room - filled[pixel], Math.round(left + (pixel + 1) * step) - x, tall);
    });
  }
  for (const span of spans) {
    const [x, width] = extentOf(view, span.start, span.end);
    if (width < 8) continue;
    context.clearRect(Math.round(x), top, 1, room);
    context.fillStyle = span.kind === 'waiting' ? surface.ink : SPAN_FILLS[span.kind].ink;
    paintLabel(surface, span.label, x + 5, height / 2 + 0.5, width - 9);
  }
}

export function paintMarkers(surface: Surface, markers: Marker[]): void {
  const { context, view, height } = surface;
  context.fillStyle = surface.ink;
  markers.forEach(({ time, text, name }, at) => {
    const x = Math.ceil(xOf(view, time)) - Number(time > view.start);
    const next = at + 1 < markers.length ? xOf(view, markers[at + 1].time) : view.width;
    context.fillRect(x, 4, 1, height - 4);
    context.fillRect(x, 4, 4, 5);
    paintLabel(surface, text ?? name, x + 8, height / 2 + 1, next - x - 12);
  });
}
