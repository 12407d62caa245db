// The second pass: the samples, with stacks of addresses that are not yet symbolicated.
import { plural } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError, type Problem } from '../../../shared/input/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { Interner } from '../../models/interning.ts';
import {
  type ProfileRecord,
  type SampleColumns,
  type SampledThreadRecord,
  SampleList,
} from '../../models/samples.ts';
import { StackBuilder, type Stacks } from '../../models/stacks.ts';
import type { ProcessCode } from './code-maps.ts';
import type { SampleEnd } from './endings.ts';
import { FIELD, type PerfEvent } from './events.ts';
import type { Task } from './processes.ts';
import { readRecords, RECORD, type RecordWindow } from './records.ts';
import type { SampleStacks } from './sample-stacks.ts';
import { Sample } from './sample.ts';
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

const WINDOWS_PER_REPORT = 32;

export function readSamples(
  file: ByteSource,
  { header, processes, warnings }: Survey,
  map: ProcessCode,
  reader: SampleStacks,
  onProgress: ReportProgress,
  onWindow: () => void,
): RawSamples {
  const { events } = header;
  const sample = new Sample(events);
  const list = new SampleList();
  const stacks = new StackBuilder();
  const threads = new Interner<Task, SampledThreadRecord>();
  const ends: SampleEnd[] = [];
  /** By the id of a counter that is read with its group's leader. */
  const lastValues = new Map<number, number>();
  let task: Task;
  const newThread = (): SampledThreadRecord => ({
    id: String(sample.tid),
    label: task.label ?? (sample.tid === 0 ? 'swapper' : null),
    process: sample.pid < 0 ? null : String(sample.pid),
  });
  const hasSamples = new Uint8Array(events.all.length);
  let damaged = 0;

  const visit = (record: RecordWindow): void => {
    if (record.type !== RECORD.sample) return;
    if (!sample.read(record)) return void damaged++;
    const { time, counterCount } = sample;
    map.moveTo(processes.spaces.at(sample.pid, time), time);
    const end = reader.read(sample);
    const ending = ends.includes(end) ? ends.indexOf(end) : ends.push(end) - 1;
    const stack = stacks.intern(reader.stack);
    task = processes.tasks.at(sample.tid, time);
    const thread = threads.intern(task, newThread);
    for (let counter = 0; counter < Math.max(1, counterCount); counter++) {
      let event: PerfEvent | undefined = sample.event;
      let weight = sample.period;
      if (counterCount > 0) {
        const [id, value] = [sample.counterId(counter), sample.counterValue(counter)];
        event = events.withId(id);
        weight = value - (lastValues.get(id) ?? 0);
        if (event) lastValues.set(id, value);
        if (!event || weight <= 0) continue;
      }
      hasSamples[event.index] = 1;
      list.add(event.index, thread, time, weight, stack, ending);
    }
  };
  let windows = 0;
  readRecords(file, header, visit, (fraction) => {
    onWindow();
    if (windows++ % WINDOWS_PER_REPORT === 0)
      onProgress({ phase: 'Reading samples', fraction, detail: plural(list.length, 'sample') });
  });
  if (list.length === 0) {
    throw new InputError(
      warnings.length > 0 || damaged > 0
        ? 'it is cut short or damaged before its first sample. Record it again.'
        : 'it has no samples. Record for longer, or at a higher frequency (-F).',
    );
  }

  // perf adds events of its own that only track processes.
  const sampled = events.all.filter(({ index }) => hasSamples[index]);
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
