// Folds mutual recursion in a stack, for the terminal and the window alike.
import type { FrameCycle } from '../contract/threads.ts';

/** `period` items from `start`, and how often they come in a row. */
export interface Cycle {
  start: number;
  period: number;
  times: number;
}

const MAX_PERIOD = 8;
/** Twice is more often chance than recursion. */
const MIN_TIMES = 3;

/** Cuts a sequence into short cycles that repeat, as mutual recursion leaves them, and single items. */
export function* cycles(length: number, same: (left: number, right: number) => boolean): Generator<Cycle> {
  const cycleAt = (start: number): Cycle => {
    for (let period = 1; period <= MAX_PERIOD; period++) {
      let end = start + period;
      while (end < length && same(end - period, end)) end++;
      const times = Math.floor((end - start) / period);
      if (times >= MIN_TIMES) return { start, period, times };
    }
    return { start, period: 1, times: 1 };
  };
  for (let start = 0; start < length;) {
    const cycle = cycleAt(start);
    yield cycle;
    start += cycle.period * cycle.times;
  }
}

export interface FoldedRow {
  /** Its index in the unfolded stack. */
  index: number;
  cycle: FrameCycle | null;
}

/**
 * The rows that are left when each cycle is shown once: of those in `only`, if that is given. It is lazy, as a stack
 * can have millions of frames.
 */
export function* foldRecursion(
  { frame, repeat }: { frame: Int32Array; repeat: Int32Array },
  only: number[] | null = null,
): Generator<FoldedRow> {
  const indexAt = (row: number): number => (only ? only[row] : row);
  const same = (left: number, right: number): boolean =>
    frame[indexAt(left)] === frame[indexAt(right)] && repeat[indexAt(left)] === repeat[indexAt(right)];
  for (const { start, period, times } of cycles((only ?? frame).length, same))
    for (let position = 0; position < period; position++)
      yield { index: indexAt(start + position), cycle: times > 1 ? { position, period, times } : null };
}

/** For each run of equal frames, how many frames lie inside it. */
export function callDepths(repeat: Int32Array): number[] {
  let passed = 0;
  return Array.from(repeat, (count) => (passed += count) - count);
}
