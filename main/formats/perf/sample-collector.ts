// Collects the samples of the second pass, with stacks of addresses that are not yet symbolicated.
import { plural } from '../../../shared/text/format.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import { Interner } from '../../models/interning.ts';
import {
  type ProfileRecord,
  type SampleColumns,
  type SampledThreadRecord,
  SampleList,
} from '../../models/samples.ts';
import { StackBuilder, type Stacks } from '../../models/stacks.ts';
import type { SampleEnd } from './endings.ts';
import { FIELD } from './events.ts';
import type { Task } from './processes.ts';
import { NO_COUNTER, type Reading, type ReadingSink } from './sample-part.ts';
import type { Survey } from './survey.ts';

export interface RawSamples {
  /** Its stacks and endings index the two fields below. */
  columns: SampleColumns;
  stacks: Stacks;
  ends: SampleEnd[];
  profiles: ProfileRecord[];
  threads: SampledThreadRecord[];
  warnings: Problem[];
}

/** Takes readings in the file's order. */
export class SampleCollector implements ReadingSink {
  readonly stacks = new StackBuilder();
  readonly list = new SampleList();
  damaged = 0;
  private readonly survey: Survey;
  private readonly threads = new Interner<Task, SampledThreadRecord>();
  private readonly ends: SampleEnd[] = [];
  /** By the id of a counter that is read with its group's leader. */
  private readonly lastValues = new Map<number, number>();
  private readonly hasSamples: Uint8Array;

  constructor(survey: Survey) {
    this.survey = survey;
    this.hasSamples = new Uint8Array(survey.header.events.all.length);
  }

  add({ pid, tid, time, event: leader, counter, value, stack }: Reading, end: SampleEnd): void {
    const { ends, lastValues } = this;
    const { header, processes } = this.survey;
    const ending = ends.includes(end) ? ends.indexOf(end) : ends.push(end) - 1;
    const task = processes.tasks.at(tid, time);
    const thread = this.threads.intern(task, () => ({
      id: String(tid),
      label: task.label ?? (tid === 0 ? 'swapper' : null),
      process: pid < 0 ? null : String(pid),
    }));
    let event: number | undefined = leader;
    let weight = value;
    if (counter !== NO_COUNTER) {
      event = header.events.withId(counter)?.index;
      if (event === undefined) return;
      weight -= lastValues.get(counter) ?? 0;
      lastValues.set(counter, value);
      if (weight <= 0) return;
    }
    this.hasSamples[event] = 1;
    this.list.add(event, thread, time, weight, stack, ending);
  }

  build(): RawSamples {
    const { list, stacks, threads, ends, hasSamples, damaged } = this;
    const { header, warnings } = this.survey;
    if (list.length === 0) {
      throw new InputError(
        warnings.length > 0 || damaged > 0
          ? 'it is cut short or damaged before its first sample. Record it again.'
          : 'it has no samples. Record for longer, or at a higher frequency (-F).',
      );
    }

    // perf adds events of its own that only track processes.
    const sampled = header.events.all.filter(({ index }) => hasSamples[index]);
    const profileOf = new Map(sampled.map(({ index }, profile) => [index, profile]));
    const columns = list.build();
    columns.sampleProfile.forEach((index, at, all) => (all[at] = profileOf.get(index) ?? 0));
    return {
      columns,
      stacks: stacks.build(),
      ends,
      profiles: sampled.map(({ name, isClock, fields }) => ({
        name,
        unit: isClock ? 'nanoseconds' : 'count',
        hasTimes: (fields & FIELD.time) !== 0,
        samples: null,
      })),
      threads: threads.values,
      warnings: damaged === 0 ? [] : [{ message: `${plural(damaged, 'damaged sample')} could not be read.` }],
    };
  }
}
