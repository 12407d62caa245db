import type { WeightUnit } from '../../../shared/contract.ts';
import type { Problem } from '../../../shared/problems.ts';
import { Interner } from '../../models/interning.ts';
import { newEndings, numberFunctions, SampleList, WHOLE } from '../../models/samples.ts';
import { type FrameRecord, StackBuilder, type ThreadDump } from '../../models/stacks.ts';
import { type CostCentre, costCentreKey, frameOf, nameCostCentre } from '../ghc-profile/code.ts';
import { dumpOf } from '../ghc-profile/dump.ts';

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

interface Metric {
  name: string;
  unit: WeightUnit;
  /** 0 for a figure that was counted, not sampled. */
  samples: number;
}

/** The cost-centre stacks of a report, with a profile for each of its figures. */
export class CostTree {
  private readonly frames = new Interner<string, FrameRecord>();
  private readonly stacks = new StackBuilder();
  private readonly samples = new SampleList();
  private readonly metrics: Metric[] = [];
  private firstCostMetric = 0;
  private clock: Clock = { ticks: 0, nanoseconds: 0 };

  /** Must come before any costs. */
  setClock(clock: Clock): void {
    this.clock = clock;
    this.firstCostMetric = this.addMetric({ name: 'time', unit: 'nanoseconds', samples: clock.ticks });
    this.addMetric({ name: 'allocation', unit: 'bytes', samples: 0 });
    this.addMetric({ name: 'entries', unit: 'count', samples: 0 });
  }

  addMetric(metric: Metric): number {
    return this.metrics.push(metric) - 1;
  }

  child(stack: number, centre: CostCentre): number {
    const key = `${centre.module}\0${centre.label}\0${centre.place}`;
    return this.stacks.child(
      stack,
      this.frames.intern(key, () => frameOf(nameCostCentre(centre))),
      1,
    );
  }

  add(metric: number, stack: number, weight: number): void {
    if (weight > 0) this.samples.add(metric, 0, 0, weight, stack, WHOLE);
  }

  addCosts(stack: number, { ticks, bytes, entries }: Costs): void {
    [ticks * this.clock.nanoseconds, bytes, entries].forEach((weight, metric) =>
      this.add(this.firstCostMetric + metric, stack, Math.round(weight)),
    );
  }

  toDump(warnings: Problem[]): ThreadDump {
    const frames = this.frames.values;
    const samples = {
      ...this.samples.build(),
      profiles: this.metrics.map((metric) => ({ ...metric, hasTimes: false })),
      threads: [{ id: '0', label: 'All threads', process: null }],
      endings: newEndings().values,
      frameFunction: numberFunctions(frames, costCentreKey),
    };
    return dumpOf(warnings, { frames, stacks: this.stacks, samples });
  }
}

export const CUT: Problem = {
  message:
    'The report is cut short, so its figures cover only the cost centres that were written. Copy it again once the program has exited.',
};
