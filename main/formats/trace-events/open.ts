import { WHOLE } from '../../models/samples.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { ThreadDump } from '../../models/stacks.ts';
import type { Input } from '../format.ts';
import { reporting } from '../common/profile/format.ts';
import { withOriginalFrames } from '../common/profile/original-frames.ts';
import type { OnInterval } from '../common/profile/slices.ts';
import { MICROSECOND } from '../common/profile/units.ts';
import { sweepOverlapping } from './overlapping.ts';
import { Trace } from './read.ts';
import { traceTimeline } from './timeline.ts';

/** Most tools round a start and a length to a microsecond each. */
const ROUNDING = MICROSECOND;

function profilesOf({ builder, slices, calls, context, firstCpuSample, hasIncludes }: Trace): ThreadDump {
  let profile: number | undefined;
  let first = firstCpuSample;
  const add: OnInterval = (thread, start, length, stack) => {
    profile ??= builder.profile('Trace events', 'nanoseconds', true);
    first = Math.min(first, start);
    builder.samples.add(profile, thread, start, length, stack, WHOLE);
  };
  if (hasIncludes) sweepOverlapping(slices, calls, builder, add);
  else slices.sweep(calls, ROUNDING, add);
  if (builder.samples.length === 0) return builder.buildWithoutSamples();
  const dump = builder.build();
  // They count from the first sample, and the timeline from the first event.
  dump.samples?.sampleTime.forEach((time, sample, times) => (times[sample] = time + first - context.origin));
  return dump;
}

export function open({ file, findOriginals }: Input): Snapshot {
  /** Kept from one model to the next, so that the file is read once. */
  let trace: Trace | undefined;
  return {
    dependencies: [],
    describe: () => ({ facts: ['Trace events'], warnings: [] }),
    readThreads: (onProgress) =>
      withOriginalFrames(profilesOf((trace = new Trace(reporting(file, onProgress)))), findOriginals),
    readTimeline: (builder, onProgress) =>
      traceTimeline(trace ?? new Trace(reporting(file, onProgress)), builder),
    close() {},
  };
}
