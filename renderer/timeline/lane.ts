// What a lane draws on, and what it says of a point in it.
import type { TimeRange, TimeWindow } from '../../shared/contract.ts';
import type { Fill } from './colours.ts';

export interface Frame {
  view: TimeWindow;
  height: number;
}

export interface Surface extends Frame {
  context: CanvasRenderingContext2D;
  ink: string;
  muted: string;
  page: string;
}

export interface Point extends Frame {
  x: number;
  y: number;
  time: number;
}

/** What lies under the pointer. */
export interface Hit {
  title: string;
  lines: { text: string; fill?: Fill }[];
  /** What a double click selects. */
  range?: TimeRange;
  choose?: () => void;
}

/** How far a thin mark can be from the pointer. */
export const REACH_PX = 4;
