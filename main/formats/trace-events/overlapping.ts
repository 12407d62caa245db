import { NO_STACK } from '../../models/stacks.ts';
import type { ProfileBuilder } from '../common/profile/builder.ts';
import type { OnInterval, Slices } from '../common/profile/slices.ts';

/** A thread's open calls, outermost first. For each: the stack up to it, and the earliest end on that stack. */
interface Open {
  time: number;
  rows: number[];
  stacks: number[];
  firstEnds: number[];
}

/** `Slices.sweep` for calls that need not nest. Each ends on time, and what began inside it goes on under its caller. */
export function sweepOverlapping(
  slices: Slices,
  calls: Int32Array,
  builder: ProfileBuilder,
  onInterval: OnInterval,
): void {
  const ends = slices.end.values;
  const threads: Open[] = [];
  const enter = ({ rows, stacks, firstEnds }: Open, row: number): void => {
    rows.push(row);
    stacks.push(builder.call(stacks.at(-1) ?? NO_STACK, slices.frame.values[row]));
    firstEnds.push(Math.min(firstEnds.at(-1) ?? Infinity, ends[row]));
  };
  const advance = (thread: number, to: number): void => {
    const own = threads[thread];
    const { rows, stacks, firstEnds } = own;
    while (rows.length > 0) {
      const end = firstEnds[rows.length - 1];
      const until = Math.min(end, to);
      if (until > own.time) onInterval(thread, own.time, until - own.time, stacks[rows.length - 1]);
      own.time = until;
      if (end > to) break;
      const ended = rows.splice(firstEnds.findLastIndex((other) => other > end) + 1);
      stacks.length = firstEnds.length = rows.length;
      for (const row of ended) if (ends[row] > end) enter(own, row);
    }
    own.time = to;
  };
  for (const row of calls) {
    const [thread, start] = [slices.thread.values[row], slices.start.values[row]];
    threads[thread] ??= { time: start, rows: [], stacks: [], firstEnds: [] };
    advance(thread, start);
    enter(threads[thread], row);
  }
  threads.forEach((_, thread) => advance(thread, Infinity));
}
