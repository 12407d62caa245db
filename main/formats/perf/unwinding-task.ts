// Unwinds one part of a long recording on a worker, which numbers addresses and stacks for itself.
import { FolderScans } from '../../debuginfo/debug-folders.ts';
import { type SharedFile, sourceOf } from '../../io/input-file.ts';
import { FloatList } from '../../models/columns.ts';
import { Interner } from '../../models/interning.ts';
import { NO_STACK, StackBuilder, type Stacks } from '../../models/stacks.ts';
import type { Task } from '../../parallel/workers.ts';
import type { Image } from '../common/process/image.ts';
import type { Input } from '../format.ts';
import { ProcessCode } from './code-maps.ts';
import type { SampleEnd } from './endings.ts';
import { findImages } from './images.ts';
import type { AddressTables, SampleAddresses } from './sample-addresses.ts';
import { newReading, type Part, type Reading, type ReadingSink, readPart } from './sample-part.ts';
import { machineOf, SampleStacks } from './sample-stacks.ts';
import { surveyAgain, type Outline } from './survey.ts';

export interface UnwindingOrder extends Pick<Input, 'request' | 'exe'> {
  file: SharedFile;
  outline: Outline;
  part: Part;
}

export interface UnwoundPart {
  /** For each reading: its fields, then the index of its end. */
  readings: Float64Array;
  ends: SampleEnd[];
  stacks: Stacks;
  addresses: AddressTables;
  damaged: number;
  /** By image. */
  notes: string[][];
}

class SavedReadings implements ReadingSink {
  readonly stacks = new StackBuilder();
  readonly values = new FloatList();
  readonly ends = new Interner<SampleEnd, SampleEnd>();
  damaged = 0;

  add({ pid, tid, time, event, counter, value, stack }: Reading, end: SampleEnd): void {
    const ending = this.ends.intern(end, () => end);
    for (const field of [pid, tid, time, event, counter, value, stack, ending]) this.values.push(field);
  }
}

/** All is numbered in the order in which it was first met, so parts that are added in order get one thread's numbers. */
export function addPart(
  part: UnwoundPart,
  addresses: SampleAddresses,
  images: Image[],
  sink: ReadingSink,
): void {
  const { readings, ends } = part;
  const { parent, frame, repeat } = part.stacks;
  const idOf = addresses.addAll(part.addresses);
  const stacks = new Int32Array(parent.length);
  const stackOf = (own: number): number => (own === NO_STACK ? NO_STACK : stacks[own]);
  for (let own = 0; own < parent.length; own++)
    stacks[own] = sink.stacks.child(stackOf(parent[own]), idOf(frame[own]), repeat[own]);
  const reading = newReading();
  for (let at = 0; at < readings.length;) {
    reading.pid = readings[at++] | 0;
    reading.tid = readings[at++] | 0;
    reading.time = readings[at++];
    reading.event = readings[at++] | 0;
    reading.counter = readings[at++];
    reading.value = readings[at++];
    reading.stack = stackOf(readings[at++]);
    sink.add(reading, ends[readings[at++]]);
  }
  sink.damaged += part.damaged;
  images.forEach(({ debug }, index) => part.notes[index].forEach((note) => debug?.notes.add(note)));
}

export const UNWINDING_TASK: Task<UnwindingOrder, UnwoundPart> = {
  name: 'unwinding',
  run(order) {
    const file = sourceOf(order.file);
    const survey = surveyAgain(file, order.outline);
    const images: Image[] = [];
    try {
      findImages(survey.needs, order, new FolderScans(), images);
      const machine = machineOf(survey.header);
      const map = new ProcessCode(survey.needs.files, images, machine?.architecture);
      const reader = new SampleStacks(map, images, machine, order.request.unwinder ?? 'auto');
      const saved = new SavedReadings();
      readPart(file, survey, order.part, { map, reader }, saved);
      return {
        readings: saved.values.toColumn(),
        ends: saved.ends.values,
        stacks: saved.stacks.build(),
        addresses: reader.addresses.tables(),
        damaged: saved.damaged,
        notes: images.map(({ debug }) => debug?.notes.list() ?? []),
      };
    } finally {
      for (const image of images) image.close();
    }
  },
};
