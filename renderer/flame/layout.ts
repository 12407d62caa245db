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
  /** It stands for several runs, of which `box` is the first. */
  isJoined?: boolean;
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

/** A break between two runs that is no wider than this is not drawn. */
const UNSEEN_BREAK_PX = 2;

/**
 * In time order, makes one shape of a call's runs that all but touch. A recording that loses a sample now and then
 * would otherwise be all slivers, with no room for a name. Each row's boxes must come from left to right.
 */
export function joinRuns(placed: PlacedBox[]): PlacedBox[] {
  const shapes: PlacedBox[] = [];
  const lastInRow = new Map<number, PlacedBox>();
  for (const next of placed) {
    const last = lastInRow.get(next.y);
    if (last?.box.node === next.box.node && next.x - (last.x + last.width) <= UNSEEN_BREAK_PX) {
      last.width = next.x + next.width - last.x;
      last.isJoined = true;
    } else {
      const shape = { box: next.box, x: next.x, y: next.y, width: next.width, isJoined: false };
      shapes.push(shape);
      lastInRow.set(next.y, shape);
    }
  }
  return shapes;
}

export function boxAt(placed: PlacedBox[], x: number, y: number): FlameBox | undefined {
  return placed.find((at) => y >= at.y && y < at.y + ROW_HEIGHT && x >= at.x && x < at.x + at.width)?.box;
}
