import type { TimeRange, TimeWindow } from '../../shared/contract.ts';
import type { Navigation } from '../trace/navigation.svelte.ts';
import { between, clamp, fitted, lengthOf, shifted, widened, zoomed } from './scale.ts';
import { formatTime } from './time-text.ts';

/** The part of a run that is in view, which all lanes share. */
export class Viewport {
  readonly duration: number;
  readonly #navigation: Navigation;
  /** Of the lanes without their titles, in pixels. 0 while they are hidden. */
  width = $state(0);
  /** The moment that the keys move, and that a chosen event is at. */
  cursor: number | null = $state(null);

  readonly view: TimeWindow = $derived.by(() => {
    const range = this.#navigation.timeline.zoom ?? { start: 0, end: this.duration };
    return { ...fitted(range, this.duration), width: this.width };
  });

  constructor(navigation: Navigation, duration: number) {
    this.#navigation = navigation;
    this.duration = duration;
  }

  get isZoomed(): boolean {
    return lengthOf(this.view) < this.duration;
  }

  /** How long a pixel is. */
  get grain(): number {
    return lengthOf(this.view) / Math.max(this.width, 1);
  }

  /** As exactly as a pixel can show it. */
  timeText(time: number): string {
    return formatTime(time, this.grain, this.view.end);
  }

  show(range: TimeRange | null): void {
    const shown = range && fitted(range, this.duration);
    this.#navigation.timeline.zoom = shown && lengthOf(shown) < this.duration ? shown : null;
  }

  zoom(factor: number, anchor?: number): void {
    const { start, end } = this.view;
    const middle = this.cursor !== null && this.#has(this.cursor) ? this.cursor : (start + end) / 2;
    this.show(zoomed(this.view, factor, anchor ?? middle));
  }

  pan(pixels: number): void {
    this.show(shifted(this.view, pixels * this.grain));
  }

  /** Puts the cursor on a moment, and pans no further than is needed to show it. */
  moveCursor(time: number): void {
    const { start, end } = this.view;
    this.cursor = clamp(time, 0, this.duration);
    if (this.#has(this.cursor)) return;
    this.show(shifted(this.view, this.cursor - clamp(this.cursor, start, end)));
  }

  /** Puts the cursor on a moment, in the middle if it was out of view. */
  reveal(time: number): void {
    this.cursor = time;
    if (!this.#has(time)) this.show(shifted(this.view, time - (this.view.start + this.view.end) / 2));
  }

  select(from: number, to: number): void {
    const [one, other] = [from, to].map((time) => Math.round(clamp(time, 0, this.duration)));
    this.#navigation.range = one === other ? null : between(one, other);
  }

  zoomToSelection(): void {
    const { range } = this.#navigation;
    if (range) this.show(widened(range, 0.05));
  }

  #has(time: number): boolean {
    return time >= this.view.start && time <= this.view.end;
  }
}
