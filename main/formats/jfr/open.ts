import { InputError } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { ByteSource } from '../../io/input-file.ts';
import type { Samples } from '../../models/samples.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { ThreadDump } from '../../models/stacks.ts';
import { ProfileBuilder } from '../common/profile/builder.ts';
import { reporting } from '../common/profile/format.ts';
import type { Input } from '../format.ts';
import { chunksOf, forEachRecord } from './chunks.ts';
import { Collections } from './collections.ts';
import { ALLOCATED, BY_BUFFER, METRICS, sampleReaders } from './samples.ts';
import { FirstAllocations } from './first-allocations.ts';
import { Frames } from './frames.ts';
import { typeNamed } from './metadata.ts';
import { LastThreadDump } from './thread-dumps.ts';
import { Traces } from './traces.ts';

/** Between the chunks of one recording. */
const MAX_GAP = 1e6;
const NO_SAMPLES = 'Record with `settings=profile`, while the program is busy.';
const LOST = 'The JVM dropped some events because its buffers were full, so totals may be too low.';

/** Times are nanoseconds from the start of the file's first chunk. */
interface Recording {
  builder: ProfileBuilder;
  collections: Collections;
  lastDump: LastThreadDump;
  /** Of the earliest chunk, and the latest. */
  start: number;
  end: number;
}

/** Samples are left out unless they are wanted. */
function readRecording(file: ByteSource, withSamples: boolean): Recording {
  const builder = new ProfileBuilder();
  const recording = {
    builder,
    collections: new Collections(),
    lastDump: new LastThreadDump(),
    start: 0,
    end: 0,
  };
  const frames = new Frames(builder);
  const allocated = lazy(() => builder.profile(ALLOCATED.name, ALLOCATED.unit, true));
  const allocations = new FirstAllocations(({ thread, time, weight, stack, ending }) =>
    builder.samples.add(allocated(), thread, time, weight, stack, ending),
  );
  let origin: bigint | undefined;
  let traces: Traces | null = null;
  for (const chunk of chunksOf(file, (message) => builder.warn(message))) {
    const { reader, startTicks, nanosPerTick } = chunk;
    const start = Number(chunk.start - (origin ??= chunk.start));
    const first = (recording.start = Math.min(recording.start, start));
    // Keys mean the same only within one run of a JVM.
    const continues = Math.abs(start - recording.end) < MAX_GAP;
    if (!continues) allocations.settle();
    traces = new Traces(frames, chunk.constants, continues ? traces : null);
    recording.end = Math.max(recording.end, start + chunk.duration);
    // A wait may have begun before the recording did.
    const timeOf = (ticks: number): number =>
      Math.min(
        Math.max(first, start + Math.round((ticks - startTicks) * nanosPerTick)),
        Number.MAX_SAFE_INTEGER,
      );
    const readers = new Map([
      ...recording.collections.readers(chunk, timeOf),
      ...(withSamples
        ? [
            ...sampleReaders(chunk, builder, traces, allocations, timeOf),
            ...allocations.readers(chunk),
            ...recording.lastDump.readers(chunk, timeOf),
          ]
        : []),
    ]);
    const loss = typeNamed(chunk.types, 'jdk.DataLoss');
    if (loss) readers.set(loss.id, () => builder.warn(LOST));
    forEachRecord(reader, reader.end, (type) => readers.get(type)?.());
  }
  allocations.settle();
  if (allocations.warning) builder.warn(allocations.warning);
  return recording;
}

/** Metrics come as their first samples do, which is by chance. */
function inUsualOrder(samples: Samples): void {
  const rankOf = ({ name }: { name: string }): number => METRICS.findIndex((metric) => metric.name === name);
  const sorted = samples.profiles.toSorted((a, b) => rankOf(a) - rankOf(b));
  const places = samples.profiles.map((profile) => sorted.indexOf(profile));
  const { sampleProfile } = samples;
  for (let sample = 0; sample < sampleProfile.length; sample++)
    sampleProfile[sample] = places[sampleProfile[sample]];
  const hasBoth = sorted.some(({ name }) => name === ALLOCATED.name);
  samples.profiles = sorted.map((own) =>
    own.name === BY_BUFFER.name && !hasBoth ? { ...own, name: ALLOCATED.name } : own,
  );
}

function profilesOf({ builder, collections, lastDump, start }: Recording): ThreadDump {
  const threads = lastDump.deadlockedThreads(builder);
  if (builder.samples.length === 0) {
    const dump = builder.buildWithoutSamples();
    if (threads.length > 0) return { ...dump, threads };
    if (collections.isEmpty)
      throw new InputError(
        `it is a flight recording without samples or collections. ${dump.warnings.at(0)?.message ?? NO_SAMPLES}`,
      );
    return {
      ...dump,
      warnings: [...dump.warnings, { message: `The recording has no samples. ${NO_SAMPLES}` }],
    };
  }
  const dump = builder.build(start);
  if (dump.samples) inUsualOrder(dump.samples);
  return { ...dump, threads };
}

export function open({ file }: Input): Snapshot {
  /** Kept from one model to the next, so that the file is read once. */
  let known: Omit<Recording, 'builder' | 'lastDump'> | undefined;
  return {
    dependencies: [],
    describe: () => ({ facts: ['Java flight recording'], warnings: [] }),
    readThreads(onProgress) {
      const recording = readRecording(reporting(file, onProgress), true);
      known = { collections: recording.collections, start: recording.start, end: recording.end };
      return profilesOf(recording);
    },
    readTimeline(builder, onProgress) {
      const { collections, start, end } = known ?? readRecording(reporting(file, onProgress), false);
      return collections.timeline(builder, start, end);
    },
    close() {},
  };
}
