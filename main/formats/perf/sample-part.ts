// Finds the stacks of the samples in one part of a recording. No part depends on another.
import type { ByteSource } from '../../io/input-file.ts';
import type { StackBuilder } from '../../models/stacks.ts';
import type { ProcessCode } from './code-maps.ts';
import type { SampleEnd } from './endings.ts';
import { readRecords, RECORD, type RecordWindow } from './records.ts';
import type { SampleStacks } from './sample-stacks.ts';
import { Sample } from './sample.ts';
import type { Survey } from './survey.ts';

/** Offsets in the file, at the starts of records. */
export interface Part {
  start: number;
  end: number;
}

/** The counter of a sample that was not read with a group. */
export const NO_COUNTER = -1;

/** One event's share of a sample. It is filled again for each. */
export interface Reading {
  pid: number;
  tid: number;
  time: number;
  /** The index of the event that caused the sample. */
  event: number;
  /** A counter's id and its running total; or `NO_COUNTER` and the sample's period. */
  counter: number;
  value: number;
  stack: number;
}

export const newReading = (): Reading => ({
  pid: 0,
  tid: 0,
  time: 0,
  event: 0,
  counter: 0,
  value: 0,
  stack: 0,
});

export interface ReadingSink {
  readonly stacks: StackBuilder;
  damaged: number;
  add(reading: Reading, end: SampleEnd): void;
}

export function readPart(
  file: ByteSource,
  { header, processes }: Survey,
  part: Part,
  { map, reader }: { map: ProcessCode; reader: SampleStacks },
  sink: ReadingSink,
  onWindow?: (fraction: number) => void,
): void {
  const sample = new Sample(header.events);
  const reading = newReading();
  const visit = (record: RecordWindow): void => {
    if (record.type !== RECORD.sample) return;
    if (!sample.read(record)) return void sink.damaged++;
    const { pid, time, counterCount } = sample;
    map.moveTo(processes.spaces.at(pid, time), time);
    const end = reader.read(sample);
    reading.pid = pid;
    reading.tid = sample.tid;
    reading.time = time;
    reading.event = sample.event.index;
    reading.stack = sink.stacks.intern(reader.stack);
    for (let counter = 0; counter < Math.max(1, counterCount); counter++) {
      reading.counter = counterCount > 0 ? sample.counterId(counter) : NO_COUNTER;
      reading.value = counterCount > 0 ? sample.counterValue(counter) : sample.period;
      sink.add(reading, end);
    }
  };
  readRecords(file, part, visit, onWindow);
}
