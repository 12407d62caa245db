import type { FlameBox, FlameSlice, Viewport } from '../../shared/contract.ts';

export const ROW_HEIGHT = 22;

/** What a set of boxes is a part of. */
export interface Frame extends Omit<FlameSlice, 'items' | 'cells'> {
  /** A narrower box stands for its neighbours too, and is drawn this wide. */
  grain: number;
}

/** For boxes that are the whole of a graph, with its top one first. */
export function frameOf(boxes: FlameBox[]): Frame {
  const { total: extent = 0, depth = 0 } = boxes.at(0) ?? {};
  const rows = boxes.reduce((most, box) => Math.max(most, box.depth - depth + 1), 0);
  return { extent, depth, rows, goesDeeper: false, startTime: null, grain: 0 };
}

/** The canvas, in CSS pixels, and the part of the graph that it shows. */
export interface Camera {
  width: number;
  height: number;
  scrollTop: number;
  rowHeight: number;
  viewport: Viewport;
}

export interface PlacedBox {
  box: FlameBox;
  x: number;
  y: number;
  width: number;
}

/** A box that runs off the canvas is cut just outside it, so that its label stays in view. */
const OVERHANG = 3;

/** The boxes that can be seen. */
export function placeBoxes(boxes: FlameBox[], { extent, depth, grain }: Frame, camera: Camera): PlacedBox[] {
  const { viewport, rowHeight, scrollTop } = camera;
  const placed: PlacedBox[] = [];
  if (extent <= 0) return placed;
  const scale = camera.width / (extent * (viewport.to - viewport.from));
  for (const box of boxes) {
    const y = (box.depth - depth) * rowHeight - scrollTop;
    const left = (box.start - viewport.from * extent) * scale;
    const right = left + Math.max(box.total, grain) * scale;
    if (y <= -rowHeight || y >= camera.height || right <= 0 || left >= camera.width) continue;
    const x = Math.max(left, -OVERHANG);
    placed.push({ box, x, y, width: Math.min(right, camera.width + OVERHANG) - x });
  }
  return placed;
}

export function boxAt(placed: PlacedBox[], x: number, y: number): FlameBox | undefined {
  return placed.find((at) => y >= at.y && y < at.y + ROW_HEIGHT && x >= at.x && x < at.x + at.width)?.box;
}
