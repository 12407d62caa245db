import { FloatList, IntList } from '../../models/columns.ts';
import { WHOLE } from '../../models/samples.ts';
import type { ProfileBuilder } from './builder.ts';

/** The indexes of `times` from the earliest. Those of one time keep their order. */
export function timeOrder(times: Float64Array): Int32Array {
  const order = new Int32Array(times.length);
  let isSorted = true;
  for (let index = 0; index < order.length; index++) {
    order[index] = index;
    if (index > 0 && times[index] < times[index - 1]) isSorted = false;
  }
  return isSorted ? order : order.sort((a, b) => times[a] - times[b] || a - b);
}

/** One thread's samples that have a time and no weight. */
export class TimedSamples {
  /** In nanoseconds. */
  readonly time = new FloatList();
  readonly stack = new IntList();

  add(time: number, stack: number): void {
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
