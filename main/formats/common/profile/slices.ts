// Calls that have a start and an end, from events that may be unsorted, unmatched or badly nested.
import { plural } from '../../../../shared/text/format.ts';
import { FloatList, IntList } from '../../../models/columns.ts';
import { timeOrder } from '../../../models/samples.ts';
import { NO_STACK } from '../../../models/stacks.ts';
import type { ProfileBuilder } from './builder.ts';

/** For an end that does not say what it ends. */
export const INNERMOST = -1;
/** How far out a begin is looked for when an end is not that of the innermost call. */
const MAX_LOST_ENDS = 256;

/** `UNFINISHED` has no end and expects none. `DROPPED` is an end that has been dealt with. */
const [WHOLE, BEGIN, END, UNFINISHED, DROPPED] = [0, 1, 2, 3, 4];

export type OnInterval = (thread: number, start: number, length: number, stack: number) => void;

interface Pairing {
  open: number[];
  /** The last end that matched nothing. A call of no length can be written end first. */
  stray: number;
  lastTime: number;
}

interface Nesting {
  time: number;
  ends: number[];
  stacks: number[];
}

/** Times are in any one unit. Threads are numbered from 0. */
export class Slices {
  readonly thread = new IntList();
  readonly frame = new IntList();
  readonly start = new FloatList();
  readonly end = new FloatList();
  /** Ends that came while a later call was still open. */
  endsOutOfTurn = 0;
  private readonly kind = new IntList();
  private readonly builder: ProfileBuilder;

  constructor(builder: ProfileBuilder) {
    this.builder = builder;
  }

  /** `end` is NaN for a call that was still running. */
  addWhole(thread: number, frame: number, start: number, end: number): void {
    this.add(Number.isNaN(end) ? UNFINISHED : WHOLE, thread, frame, start, end);
  }

  addBegin(thread: number, frame: number, time: number): void {
    this.add(BEGIN, thread, frame, time, NaN);
  }

  addEnd(thread: number, frame: number, time: number): void {
    this.add(END, thread, frame, time, time);
  }

  /** Gives every call its end, once. Returns the calls by start, callers first. */
  resolve(): Int32Array {
    const [kind, start, end] = [this.kind.values, this.start.toColumn(), this.end.values];
    const order = timeOrder(start);
    const threads: Pairing[] = [];
    for (const row of order) {
      const own = (threads[this.thread.values[row]] ??= { open: [], stray: -1, lastTime: -Infinity });
      own.lastTime = Math.max(own.lastTime, kind[row] === WHOLE ? end[row] : start[row]);
      if (kind[row] === BEGIN) this.begin(own, row);
      else if (kind[row] === END) this.finish(own, row);
    }
    let [strays, unended] = [0, 0];
    const calls = order.filter((row) => {
      if (kind[row] === END) strays++;
      if (kind[row] === END || kind[row] === DROPPED) return false;
      if (kind[row] !== WHOLE) unended++;
      if (Number.isNaN(end[row])) end[row] = threads[this.thread.values[row]].lastTime;
      return true;
    });
    if (strays > 0) this.builder.warn(`${plural(strays, 'end')} without a beginning had to be ignored.`);
    if (unended > 0)
      this.builder.warn(
        `${plural(unended, 'call')} never ended. Such a call lasts until its caller’s end or its thread’s last event.`,
      );
    return calls.sort((a, b) => start[a] - start[b] || end[b] - end[a] || a - b);
  }

  /** Gives each stretch of time its stack. `slack` is how far rounding can push a call past its caller's end. */
  sweep(calls: Int32Array, slack: number, onInterval: OnInterval): void {
    const threads: Nesting[] = [];
    const advance = (thread: number, to: number): void => {
      const own = threads[thread];
      for (const { ends, stacks } = own; ends.length > 0; ends.pop(), stacks.pop()) {
        const end = ends[ends.length - 1];
        const until = Math.min(end, to);
        if (until > own.time) onInterval(thread, own.time, until - own.time, stacks[stacks.length - 1]);
        own.time = Math.max(own.time, until);
        if (end > to) break;
      }
      own.time = to;
    };
    let overlaps = 0;
    for (const row of calls) {
      const [thread, start, end] = [this.thread.values[row], this.start.values[row], this.end.values[row]];
      const { ends, stacks } = (threads[thread] ??= { time: start, ends: [], stacks: [] });
      advance(thread, start);
      // What all but ends where this starts, and covers less than half of it, is the call before it and no caller.
      while (
        ends.length > 0 &&
        ends[ends.length - 1] - start <= slack &&
        ends[ends.length - 1] - start < (end - start) / 2
      ) {
        ends.pop();
        stacks.pop();
      }
      if (end > (ends.at(-1) ?? Infinity) + slack) overlaps++;
      ends.push(end);
      stacks.push(this.builder.call(stacks.at(-1) ?? NO_STACK, this.frame.values[row]));
    }
    threads.forEach((_, thread) => advance(thread, Infinity));
    if (overlaps > 0)
      this.builder.warn(
        `${plural(overlaps, 'call')} outlasted the caller, which is shown as lasting as long.`,
      );
  }

  private add(kind: number, thread: number, frame: number, start: number, end: number): void {
    this.kind.push(kind);
    this.thread.push(thread);
    this.frame.push(frame);
    this.start.push(start);
    this.end.push(end);
  }

  private begin(own: Pairing, row: number): void {
    const [frame, start] = [this.frame.values, this.start.values];
    if (own.stray < 0 || start[own.stray] !== start[row] || frame[own.stray] !== frame[row])
      return void own.open.push(row);
    this.pair(row, own.stray);
    own.stray = -1;
  }

  private finish(own: Pairing, row: number): void {
    const [{ open }, frame, end] = [own, this.frame.values, this.end.values];
    for (let at = open.length - 1; at >= Math.max(0, open.length - MAX_LOST_ENDS); at--) {
      if (frame[row] !== INNERMOST && frame[open[at]] !== frame[row]) continue;
      if (at < open.length - 1) this.endsOutOfTurn++;
      // What it called ends with it, unless their own ends still come.
      for (let inner = at + 1; inner < open.length; inner++)
        if (Number.isNaN(end[open[inner]])) end[open[inner]] = end[row];
      return this.pair(open.splice(at, 1)[0], row);
    }
    own.stray = row;
  }

  private pair(begin: number, end: number): void {
    this.end.values[begin] = this.start.values[end];
    this.kind.values[begin] = WHOLE;
    this.kind.values[end] = DROPPED;
  }
}
