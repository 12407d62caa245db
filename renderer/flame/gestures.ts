// What the wheel and the keys do to a viewport. Null for those that do nothing to it.
import type { Viewport } from '../../shared/contract.ts';
import type { KeyUse } from '../ui/keys.ts';
import { panned, WHOLE, zoomed } from './viewport.ts';

const ZOOM_PER_PIXEL = 0.01;
/** A pinch comes as many small steps, and a notch of a wheel as one large one. */
const LARGEST_STEP = 30;
const [KEY_ZOOM, KEY_PAN] = [0.7, 0.15];

export const GRAPH_KEYS: KeyUse[] = [
  ['+ −', 'Zoom'],
  ['← →', 'Pan'],
  ['0', 'Show all'],
];
export const KEYS_HINT =
  'Plus and minus zoom, the arrow keys pan, and 0 shows all. So do Ctrl with the wheel, and dragging.';

export function afterWheel(viewport: Viewport, event: WheelEvent, { left, width }: DOMRect): Viewport | null {
  const { deltaX, deltaY } = event;
  if (event.ctrlKey || event.metaKey) {
    const step = Math.max(-LARGEST_STEP, Math.min(deltaY, LARGEST_STEP));
    return zoomed(viewport, Math.exp(step * ZOOM_PER_PIXEL), (event.clientX - left) / width);
  }
  if (Math.abs(deltaX) > Math.abs(deltaY)) return panned(viewport, deltaX / width);
  return event.shiftKey ? panned(viewport, deltaY / width) : null;
}

export function afterKey(
  viewport: Viewport,
  { key, ctrlKey, metaKey, altKey }: KeyboardEvent,
): Viewport | null {
  if (ctrlKey || metaKey || altKey) return null;
  if (key === '+' || key === '=') return zoomed(viewport, KEY_ZOOM);
  if (key === '-') return zoomed(viewport, 1 / KEY_ZOOM);
  if (key === 'ArrowLeft') return panned(viewport, -KEY_PAN);
  if (key === 'ArrowRight') return panned(viewport, KEY_PAN);
  return key === '0' ? WHOLE : null;
}
