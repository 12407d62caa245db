import type { Progress } from '../../../shared/input/ingest.ts';
import { clipped } from './text.ts';

const REDRAW_MS = 100;
const BAR_CELLS = 20;
const ERASE_LINE = '\r\x1b[K';

/** One line on stderr, if that is a terminal. It needs no timer, since an analysis blocks the thread. */
export class ProgressLine {
  readonly #enabled = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #phase: string | null = null;
  #drawnAt = 0;

  show({ phase, fraction, detail = '' }: Progress): void {
    if (!this.#enabled || (phase === this.#phase && performance.now() - this.#drawnAt < REDRAW_MS)) return;
    this.#phase = phase;
    this.#drawnAt = performance.now();
    const bar =
      fraction === null ? '' : `${'█'.repeat(Math.round(fraction * BAR_CELLS)).padEnd(BAR_CELLS, '░')}  `;
    // A line that wrapped could not be erased.
    const text = clipped(`${phase}  ${bar}${detail}`, (process.stderr.columns || 80) - 1);
    process.stderr.write(ERASE_LINE + text);
  }

  clear(): void {
    if (this.#phase !== null) process.stderr.write(ERASE_LINE);
  }
}
