import type { FlameBox } from '../../shared/contract.ts';

export const ROW_HEIGHT = 22;

export interface PlacedBox {
  box: FlameBox;
  x: number;
  y: number;
  width: number;
}

/** Gives each box its place in CSS pixels. The first box is the focus, and spans the whole width. */
export function placeBoxes(boxes: FlameBox[], width: number): PlacedBox[] {
  const focus = boxes.at(0);
  if (!focus || focus.total === 0) return [];
  const scale = width / focus.total;
  return boxes.map((box) => ({
    box,
    x: box.start * scale,
    y: (box.depth - focus.depth) * ROW_HEIGHT,
    width: box.total * scale,
  }));
}

export function boxAt(placed: PlacedBox[], x: number, y: number): FlameBox | undefined {
  return placed.find((at) => y >= at.y && y < at.y + ROW_HEIGHT && x >= at.x && x < at.x + at.width)?.box;
}
