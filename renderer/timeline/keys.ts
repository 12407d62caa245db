import type { Navigation } from '../trace/navigation.svelte.ts';
import type { KeyUse } from '../ui/keys.ts';
import { lengthOf } from './scale.ts';
import type { Viewport } from './viewport.svelte.ts';

export const ZOOM_STEP = 1.6;
const CURSOR_STEPS = 50;
const PAN_STEPS = 8;

export const TIME_KEYS: KeyUse[] = [
  ['← →', 'Move the cursor'],
  ['Shift+← →', 'Select a time'],
  ['Escape', 'Clear it'],
  ['Enter', 'Zoom to it'],
  ['+ −, W S', 'Zoom'],
  ['A D', 'Pan'],
  ['0', 'Show all'],
];

type Key = Pick<KeyboardEvent, 'key' | 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'>;

/** Returns false for a key that means nothing here. */
export function pressKey(event: Key, viewport: Viewport, navigation: Navigation): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const { view, duration } = viewport;
  const { range } = navigation;
  const from = viewport.cursor ?? view.start;
  const step = lengthOf(view) / CURSOR_STEPS;
  const target = {
    ArrowLeft: from - step,
    ArrowRight: from + step,
    PageUp: from - lengthOf(view) / 2,
    PageDown: from + lengthOf(view) / 2,
    Home: 0,
    End: duration,
  }[event.key];
  if (target !== undefined) {
    // As in text, Shift moves the end of the selection that the cursor is at.
    const isAt = (end: number): boolean => Math.round(from) === end;
    const anchor = range && isAt(range.start) ? range.end : range && isAt(range.end) ? range.start : from;
    viewport.moveCursor(target);
    if (event.shiftKey) viewport.select(anchor, target);
    return true;
  }
  const zoomIn = (): void => viewport.zoom(1 / ZOOM_STEP);
  const zoomOut = (): void => viewport.zoom(ZOOM_STEP);
  const action = {
    '+': zoomIn,
    '=': zoomIn,
    w: zoomIn,
    '-': zoomOut,
    s: zoomOut,
    a: () => viewport.pan(-view.width / PAN_STEPS),
    d: () => viewport.pan(view.width / PAN_STEPS),
    0: () => viewport.show(null),
    enter: () => viewport.zoomToSelection(),
    escape: () => (navigation.range = viewport.cursor = null),
  }[event.key.toLowerCase()];
  action?.();
  return action !== undefined;
}
