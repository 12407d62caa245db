import type { FlameBox } from '../../shared/contract.ts';
import { weightText } from '../../shared/flame/changes.ts';
import { shortName, times } from '../ui/names.ts';
import { ROW_HEIGHT, type PlacedBox } from './layout.ts';

const TEXT_INSET = 5;
const NARROWEST_LABEL = 26;
/** Round corners would not show on a narrower box, and cost several times more to draw. */
const NARROWEST_ROUNDED = 14;
/** No box has room for more characters. */
const LONGEST_LABEL = 600;
const FADED = 0.35;
const NOTE_MARK = 8;

export interface FlameStyle {
  fontFamily: string;
  ink: string;
  accent: string;
  fill: (box: FlameBox) => string;
  weight: (total: number) => string;
  selected: number | null;
  isFaded: (box: FlameBox) => boolean;
  hasNote?: (box: FlameBox) => boolean;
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

const characterWidths = new Map<string, number[]>();

/** Adds up the widths of characters. Measuring each label that is tried would take most of a frame. */
function measurer(context: CanvasRenderingContext2D): (text: string) => number {
  const widths = characterWidths.get(context.font) ?? [];
  characterWidths.set(context.font, widths);
  return (text) => {
    let sum = 0;
    for (let at = 0; at < text.length; at++)
      sum += widths[text.charCodeAt(at)] ??= context.measureText(text[at]).width;
    return sum;
  };
}

/** Clears a canvas, and makes its unit the CSS pixel. */
export function cleared(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
  ratio: number,
): CanvasRenderingContext2D | null {
  const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const context = canvas.getContext('2d');
  context?.reset();
  context?.scale(ratio, ratio);
  return context;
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

/** Goes colour by colour, since setting one costs more than filling a box. */
export function paintBoxes(
  context: CanvasRenderingContext2D,
  placed: PlacedBox[],
  fill: FlameStyle['fill'],
  height: number,
): void {
  for (const [colour, same] of Map.groupBy(placed, ({ box }) => fill(box))) {
    context.fillStyle = colour;
    for (const at of same) {
      if (at.width < NARROWEST_ROUNDED || height < ROW_HEIGHT - 1) {
        const x = Math.round(at.x);
        context.fillRect(
          x,
          at.y,
          Math.max(1, Math.round(at.x + at.width) - x - Number(at.width > 4)),
          height,
        );
      } else {
        outline(context, at, 0);
        context.fill();
      }
    }
  }
}

function paintLabels(
  context: CanvasRenderingContext2D,
  placed: PlacedBox[],
  style: FlameStyle,
  fontWeight: number,
): void {
  context.font = `${fontWeight} 12px ${style.fontFamily}`;
  context.fillStyle = style.ink;
  const measure = measurer(context);
  for (const { box, x, y, width, isJoined } of placed) {
    const name = shortName(box).slice(0, LONGEST_LABEL);
    const run = name + times(box.count);
    const labels = isJoined ? [name] : [`${run} · ${weightText(box, style.weight)}`, run, name];
    context.fillText(fitLabel(labels, width - 2 * TEXT_INSET, measure), Math.max(x, 0) + TEXT_INSET, y + 15);
  }
}

/** A folded corner. */
function paintNoteMark(context: CanvasRenderingContext2D, { x, y, width }: PlacedBox): void {
  const right = x + width - 1;
  context.beginPath();
  context.moveTo(right, y);
  context.lineTo(right, y + NOTE_MARK);
  context.lineTo(right - Math.min(NOTE_MARK, width), y);
  context.fill();
}

export function paintFlame(context: CanvasRenderingContext2D, placed: PlacedBox[], style: FlameStyle): void {
  const isSelected = ({ box }: PlacedBox): boolean => box.node === style.selected;
  for (const [isFaded, alike] of Map.groupBy(placed, ({ box }) => style.isFaded(box))) {
    context.globalAlpha = isFaded ? FADED : 1;
    paintBoxes(context, alike, style.fill, ROW_HEIGHT - 1);
    const labelled = alike.filter(({ width }) => width >= NARROWEST_LABEL);
    for (const [isBold, same] of Map.groupBy(labelled, isSelected))
      paintLabels(context, same, style, isBold ? 600 : 400);
  }
  context.globalAlpha = 1;
  context.strokeStyle = context.fillStyle = style.accent;
  context.lineWidth = 2;
  for (const at of placed) {
    if (style.hasNote?.(at.box)) paintNoteMark(context, at);
    if (!isSelected(at)) continue;
    outline(context, at, 1);
    context.stroke();
  }
}
