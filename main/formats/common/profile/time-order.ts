import { FloatList, IntList } from '../../../models/columns.ts';
import { timeOrder, WHOLE } from '../../../models/samples.ts';
import type { ProfileBuilder } from './builder.ts';

/** One thread's samples that have a time and no weight. */
export class TimedSamples {
  /** In nanoseconds. */
  readonly time = new FloatList();
  readonly stack = new IntList();
  first = Infinity;
  last = -Infinity;

  add(time: number, stack: number): void {
    if (time < this.first) this.first = time;
    if (time > this.last) this.last = time;
    this.time.push(time);
    this.stack.push(stack);
  }

  /** Each lasts until the next in time, so a clock that stepped back adds nothing to the total. */
  addTo({ samples }: ProfileBuilder, profile: number, thread: number): void {
    const time = this.time.toColumn();
    const order = timeOrder(time);
    for (let at = 0; at < order.length; at++) {
      const sample = order[at];
      const weight = at + 1 < order.length ? time[order[at + 1]] - time[sample] : 0;
      samples.add(profile, thread, time[sample], weight, this.stack.values[sample], WHOLE);
    }
  }
}

/** Joins the recordings of one thread that ran at once, which would count the same time twice. */
export function withoutOverlaps(recordings: TimedSamples[]): TimedSamples[] {
  const apart: TimedSamples[] = [];
  for (const next of recordings.filter(({ time }) => time.length > 0).sort((a, b) => a.first - b.first)) {
    const last = apart.at(-1);
    if (!last || next.first >= last.last) apart.push(next);
    else next.time.toColumn().forEach((time, sample) => last.add(time, next.stack.values[sample]));
  }
  return apart;
}
