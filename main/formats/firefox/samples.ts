import type { WeightUnit } from '../../../shared/contract.ts';
import { damaged } from '../../io/json-scanner.ts';
import { WHOLE } from '../../models/samples.ts';
import { NO_STACK } from '../../models/stacks.ts';
import type { ProfileBuilder } from '../common/profile/builder.ts';
import { type Fields, fieldsOf, numberOf, textOf } from '../common/profile/json.ts';
import { unitNamed } from '../common/profile/units.ts';
import { columnOf, type Process } from './document.ts';
import { isGeckoThread, type ProfileFrame } from './frames.ts';
import type { FrameNames } from './naming.ts';

/** A thread, and the frames that its stacks index. Threads that share their tables have the same array. */
export interface SampledThread {
  process: Process;
  thread: Fields;
  frames: ProfileFrame[];
}

const MILLISECOND = 1e6;
const UNRESOLVED = -2;

/** By `weightType`. */
const METRICS = new Map<unknown, [name: string, unit: WeightUnit, scale: number]>([
  ['tracing-ms', ['Time', 'nanoseconds', MILLISECOND]],
  ['bytes', ['Bytes', 'bytes', 1]],
]);
const ALLOCATIONS = { jsAllocations: 'JavaScript allocations', nativeAllocations: 'Native allocations' };

/** Gives the stack for a row of the file's stack table. */
function stackResolver(
  builder: ProfileBuilder,
  names: FrameNames,
  { process, thread, frames }: SampledThread,
): (row: unknown) => number {
  const table = thread.stackTable ?? process.shared.stackTable;
  const [frameOf, offsets] = [columnOf(table, 'frame'), columnOf(table, 'prefixOffset')];
  const prefixes =
    offsets.length > 0
      ? offsets.map((offset, row) => (offset ? row - numberOf(offset) : null))
      : columnOf(table, 'prefix');
  // Processing moves a return address back into its call.
  const hasReturns = isGeckoThread(thread);
  const [asCaller, asLeaf] = [0, 1].map(() => new Int32Array(frameOf.length).fill(UNRESOLVED));

  function call(stack: number, row: number, isReturn: boolean): number {
    const frame = frames[numberOf(frameOf[row])] as ProfileFrame | undefined;
    if (!frame) throw damaged('a stack names a frame that is not there');
    return names.framesOf(frame, isReturn).reduce((outer, inner) => builder.call(outer, inner), stack);
  }

  function prefixOf(row: number): number {
    const prefix = numberOf(prefixes[row], -1);
    if (prefix >= row || !Number.isInteger(prefix)) throw damaged('a stack comes before its caller');
    return prefix;
  }

  function callersOf(row: number): number {
    const path: number[] = [];
    let outer = prefixOf(row);
    for (; outer >= 0 && asCaller[outer] === UNRESOLVED; outer = prefixOf(outer)) path.push(outer);
    return path.reduceRight(
      (stack, inner) => (asCaller[inner] = call(stack, inner, hasReturns)),
      outer < 0 ? NO_STACK : asCaller[outer],
    );
  }

  return (value) => {
    const row = numberOf(value, -1);
    if (row < 0) return NO_STACK;
    if (!(row in asLeaf)) throw damaged('a sample names a stack that is not there');
    return asLeaf[row] === UNRESOLVED ? (asLeaf[row] = call(callersOf(row), row, false)) : asLeaf[row];
  };
}

/** In milliseconds. */
function timesOf(table: unknown): number[] {
  const [times, deltas] = [columnOf(table, 'time'), columnOf(table, 'timeDeltas')];
  let last = 0;
  return deltas.length > 0
    ? deltas.map((delta) => (last += numberOf(delta, 0)))
    : times.map((time) => (last = numberOf(time, last)));
}

/** Each of Firefox's processes has a `GeckoMain`. */
function labelOf({ name, processName, processType }: Fields): string | null {
  const host = textOf(processName ?? (processType === 'default' ? '' : processType));
  return (host === '' || host === name ? textOf(name) : `${textOf(name)} in ${host}`) || null;
}

export function addSamples(builder: ProfileBuilder, names: FrameNames, threads: SampledThread[]): void {
  const resolvers = new Map<ProfileFrame[], (row: unknown) => number>();
  const firstStart = numberOf(threads.at(0)?.process.meta.startTime, 0);
  let negatives = 0;
  for (const [index, sampled] of threads.entries()) {
    const { process, thread, frames } = sampled;
    const stackOf = resolvers.get(frames) ?? stackResolver(builder, names, sampled);
    resolvers.set(frames, stackOf);
    const units = fieldsOf(process.meta.sampleUnits);
    // Profiles of a file's size have its offsets for times.
    const hasTimes = units.time !== 'bytes';
    const origin = numberOf(process.meta.startTime, firstStart) - firstStart;

    const add = (
      table: unknown,
      name: string,
      unit: WeightUnit,
      weightAt: (sample: number) => number | null,
    ): void => {
      const times = hasTimes ? timesOf(table) : [];
      let ids: [profile: number, thread: number] | undefined;
      columnOf(table, 'stack').forEach((row, sample) => {
        const weight = weightAt(sample);
        if (weight === null) return;
        if (weight < 0) return void negatives++;
        ids ??= [
          builder.profile(name, unit, hasTimes),
          builder.thread(textOf(thread.tid) || `${index + 1}`, labelOf(thread), textOf(thread.pid) || null),
        ];
        const time = hasTimes ? Math.round((origin + (times.at(sample) ?? 0)) * MILLISECOND) : 0;
        builder.samples.add(ids[0], ids[1], time, weight, stackOf(row), WHOLE);
      });
    };
    const positive = (table: unknown, column: string, scale: number): ((sample: number) => number | null) => {
      const values = columnOf(table, column);
      return (sample) => (numberOf(values[sample]) > 0 ? numberOf(values[sample]) * scale : null);
    };

    const { samples } = thread;
    const [name, unit, scale] = METRICS.get(fieldsOf(samples).weightType) ?? ['Samples', 'count', 1];
    const weights = columnOf(samples, 'weight');
    add(samples, name, unit, (sample) => numberOf(weights[sample], 1) * scale);
    // Threads are sampled while they sleep too. On Windows this is in cycles, which are no measure of time.
    const cpu = unitNamed(textOf(units.threadCPUDelta));
    if (cpu.unit === 'nanoseconds')
      add(samples, 'CPU time', cpu.unit, positive(samples, 'threadCPUDelta', cpu.scale));
    for (const [key, title] of Object.entries(ALLOCATIONS))
      add(thread[key], title, 'bytes', positive(thread[key], 'weight', 1));
  }
  builder.warnOfNegatives(negatives);
}
