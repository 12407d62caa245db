import type { WeightUnit } from '../../../shared/contract.ts';
import { formatCount, plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { WHOLE } from '../../models/samples.ts';
import type { ThreadDump } from '../../models/stacks.ts';
import { type CostCentre, frameOf, nameCostCentre } from '../common/ghc-profile/code.ts';
import { ProfileBuilder } from '../common/profile/builder.ts';

/** A smaller share of a total changes no conclusion. */
const TOLERANCE = 0.01;

/** A node's own figures, not those of its callees. */
export interface Costs {
  ticks: number;
  bytes: number;
  entries: number;
}

export interface Clock {
  ticks: number;
  /** Of one tick. */
  nanoseconds: number;
}

/** The cost-centre stacks of a report, with a profile for each of its figures. */
export class CostTree {
  private readonly builder = new ProfileBuilder();
  private readonly thread = this.builder.thread();
  /** Of time, allocation and entries. */
  private costMetrics: number[] = [];
  private clock: Clock = { ticks: 0, nanoseconds: 0 };
  private readonly sums = { ticks: 0, bytes: 0 };

  /** Must come before any costs. */
  setClock(clock: Clock): void {
    this.clock = clock;
    this.costMetrics = [
      this.addMetric('time', 'nanoseconds', clock.ticks),
      this.addMetric('allocation', 'bytes'),
      this.addMetric('entries', 'count'),
    ];
  }

  /** A figure that was counted has no `samples`. */
  addMetric(name: string, unit: WeightUnit, samples = 0): number {
    const metric = this.builder.profile(name, unit, false);
    this.builder.profiles.values[metric].samples = samples;
    return metric;
  }

  child(stack: number, centre: CostCentre): number {
    const key = `${centre.module}\0${centre.label}\0${centre.place}`;
    return this.builder.call(
      stack,
      this.builder.frame(key, () => frameOf(nameCostCentre(centre))),
    );
  }

  add(metric: number, stack: number, weight: number): void {
    if (weight > 0) this.builder.samples.add(metric, this.thread, 0, weight, stack, WHOLE);
  }

  addCosts(stack: number, { ticks, bytes, entries }: Costs): void {
    this.sums.ticks += ticks;
    this.sums.bytes += bytes;
    [ticks * this.clock.nanoseconds, bytes, entries].forEach((weight, at) =>
      this.add(this.costMetrics[at], stack, Math.round(weight)),
    );
  }

  /** Where the rows do not add up to the header. `rounding` is the share of a total that they may have lost or gained. */
  contradictions(totalBytes: number | null, rounding = 0): Problem[] {
    const { sums, clock } = this;
    const compared = (sum: number, total: number | null, noun: string): string[] =>
      total !== null && Math.abs(sum - total) > total * (TOLERANCE + rounding)
        ? [`${plural(Math.round(sum), noun)} where its header has ${formatCount(total)}`]
        : [];
    const found = [...compared(sums.ticks, clock.ticks, 'tick'), ...compared(sums.bytes, totalBytes, 'byte')];
    if (found.length === 0) return [];
    const message = `The report contradicts itself: its rows add up to ${found.join(', and to ')}. The figures shown are the rows’, so some may be wrong or missing.`;
    return [{ message }];
  }

  toDump(warnings: Problem[]): ThreadDump {
    for (const { message } of warnings) this.builder.warn(message);
    return this.builder.build();
  }
}

export const CUT: Problem = {
  message:
    'The report is cut short, so its figures cover only the cost centres that were written. Copy it again once the program has exited.',
};
