import type { FlameBox } from '../../shared/contract.ts';
import { weightText } from '../growth/change.ts';
import { shortName, times } from '../ui/names.ts';
import { ROW_HEIGHT, type PlacedBox } from './layout.ts';

const TEXT_INSET = 5;
const NARROWEST_LABEL = 26;

export interface Look {
  fontFamily: string;
  ink: string;
  accent: string;
  fill: (box: FlameBox) => string;
  weight: (total: number) => string;
  selected: number | null;
  /** Null when nothing is being searched for. */
  matches: ReadonlySet<number> | null;
}

/** The fullest of the labels that fits, or else the last one cut short. */
export function fitLabel(labels: string[], room: number, measure: (text: string) => number): string {
  const whole = labels.find((label) => measure(label) <= room);
  if (whole !== undefined) return whole;
  const characters = [...(labels.at(-1) ?? '')];
  const cut = (length: number): string => `${characters.slice(0, length).join('')}…`;
  let fits = 0;
  for (let tooLong = characters.length; tooLong - fits > 1;) {
    const middle = (fits + tooLong) >> 1;
    if (measure(cut(middle)) <= room) fits = middle;
    else tooLong = middle;
  }
  return fits > 0 ? cut(fits) : '';
}

function outline(context: CanvasRenderingContext2D, { x, y, width }: PlacedBox, inset: number): void {
  context.beginPath();
  context.roundRect(
    x + inset,
    y + inset,
    Math.max(width - 1 - 2 * inset, 0.6),
    ROW_HEIGHT - 1 - 2 * inset,
    2.5,
  );
}

function paintLabel(context: CanvasRenderingContext2D, { box, x, y, width }: PlacedBox, look: Look): void {
  const name = shortName(box);
  const run = name + times(box.count);
  const weight = weightText(box, look.weight);
  context.font = `${box.node === look.selected ? 600 : 400} 12px ${look.fontFamily}`;
  context.fillStyle = look.ink;
  const labels = [`${run} · ${weight}`, run, name];
  const label = fitLabel(labels, width - 2 * TEXT_INSET, (text) => context.measureText(text).width);
  context.fillText(label, x + TEXT_INSET, y + 15);
}

export function paintFlame(context: CanvasRenderingContext2D, placed: PlacedBox[], look: Look): void {
  for (const at of placed) {
    context.globalAlpha = look.matches === null || look.matches.has(at.box.node) ? 1 : 0.35;
    context.fillStyle = look.fill(at.box);
    outline(context, at, 0);
    context.fill();
    if (at.width >= NARROWEST_LABEL) paintLabel(context, at, look);
  }
  const selected = placed.find(({ box }) => box.node === look.selected);
  if (selected) {
    context.globalAlpha = 1;
    context.strokeStyle = look.accent;
    context.lineWidth = 2;
    outline(context, selected, 1);
    context.stroke();
  }
}
