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
