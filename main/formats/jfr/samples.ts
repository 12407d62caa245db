// The events that are samples, and the metric that each adds to.
import type { WeightUnit } from '../../../shared/contract.ts';
import { CPU_SAMPLES, NATIVE_SAMPLES } from '../../../shared/text/profiles.ts';
import { memoize } from '../../models/memoize.ts';
import type { ProfileBuilder } from '../common/profile/builder.ts';
import type { Chunk } from './chunks.ts';
import type { Constant } from './constants.ts';
import type { FirstAllocations } from './first-allocations.ts';
import { FieldReader, type Type, typeOfField } from './metadata.ts';
import type { Key } from './reader.ts';
import type { Traces } from './traces.ts';

export interface Metric {
  name: string;
  unit: WeightUnit;
}

const CPU: Metric = { name: CPU_SAMPLES, unit: 'count' };
const CPU_TIME: Metric = { name: 'CPU time', unit: 'nanoseconds' };
const WALL: Metric = { name: 'Wall-clock samples', unit: 'count' };
export const ALLOCATED: Metric = { name: 'Allocated bytes', unit: 'bytes' };
/** Another estimate of the same bytes, so the two are never added up. */
export const BY_BUFFER: Metric = { name: 'Allocated bytes, by TLAB', unit: 'bytes' };
const LOCKS: Metric = { name: 'Time waiting for locks', unit: 'nanoseconds' };
const NATIVE: Metric = { name: NATIVE_SAMPLES, unit: 'count' };
const SLEEPING: Metric = { name: 'Samples of sleeping threads', unit: 'count' };

/** In the order in which they are shown. */
export const METRICS = [CPU, CPU_TIME, WALL, ALLOCATED, BY_BUFFER, LOCKS, NATIVE, SLEEPING];

/** By event, with the field that has its weight. Without one, each weighs 1. */
const EVENTS = new Map<string, [Metric, weight?: string]>([
  ['jdk.ExecutionSample', [CPU]],
  ['jdk.CPUTimeSample', [CPU_TIME, 'samplingPeriod']],
  ['jdk.NativeMethodSample', [NATIVE]],
  ['jdk.ObjectAllocationSample', [ALLOCATED, 'weight']],
  ['jdk.ObjectAllocationInNewTLAB', [BY_BUFFER, 'tlabSize']],
  ['jdk.ObjectAllocationOutsideTLAB', [BY_BUFFER, 'allocationSize']],
  ['jdk.JavaMonitorEnter', [LOCKS, 'duration']],
  ['jdk.ThreadPark', [LOCKS, 'duration']],
  ['profiler.WallClockSample', [WALL, 'samples']],
]);

/** Threads also park on queues and futures, which is how they idle. */
const LOCK_CLASS = /^java.util.concurrent.locks.(?:Reentrant(?:ReadWrite)?|Stamped)Lock/;
/** What is larger was written as a negative number. */
const MAX_WEIGHT = 2 ** 63;

function threadOf({ constants }: Chunk, thread: Constant | undefined, builder: ProfileBuilder): number {
  const name = constants.textOf(thread, 'javaName');
  // There can be one for each request.
  if (name === '' && constants.number(thread, 'virtual'))
    return builder.thread('virtual', 'unnamed virtual threads');
  const id = constants.number(thread, 'javaThreadId') || constants.number(thread, 'osThreadId');
  return builder.thread(String(id), name || constants.textOf(thread, 'osName') || null);
}

/** Some events count only for certain values of one field. Null leaves an event out. */
function sorting(
  { constants }: Chunk,
  type: Type,
  metric: Metric,
): [field: string, (key: Key) => Metric | null] {
  if (type.name === 'jdk.ThreadPark') {
    const classOf = (key: Key): string =>
      constants.textOf(constants.get(typeOfField(type, 'parkedClass'), key), 'name');
    return ['parkedClass', memoize(Infinity, (key: Key) => (LOCK_CLASS.test(classOf(key)) ? metric : null))];
  }
  if (metric !== CPU) return ['', () => metric];
  // async-profiler writes samples by the clock as the same event. Since version 3, only those have a state.
  const named = (name: string): Set<Key> =>
    constants.keysOf(typeOfField(type, 'state'), (text) => text === name);
  const [stateless, sleeping] = [named('STATE_DEFAULT'), named('STATE_SLEEPING')];
  if (stateless.size > 0) return ['state', (key) => (stateless.has(key) ? CPU : WALL)];
  return ['state', (key) => (sleeping.has(key) ? SLEEPING : CPU)];
}

/** By the id of an event's type: what reads one from the chunk's reader. `timeOf` takes ticks. */
export function sampleReaders(
  chunk: Chunk,
  builder: ProfileBuilder,
  traces: Traces,
  allocations: FirstAllocations,
  timeOf: (ticks: number) => number,
): [number, () => void][] {
  const { reader, constants, nanosPerTick } = chunk;
  return [...chunk.types.values()].flatMap((type): [number, () => void][] => {
    const [usual, weightField] = EVENTS.get(type.name) ?? [];
    if (!usual) return [];
    const threadField = typeOfField(type, 'sampledThread') ? 'sampledThread' : 'eventThread';
    const [threadType, traceType] = [typeOfField(type, threadField), typeOfField(type, 'stackTrace')];
    const threads = memoize(Infinity, (key: Key) => threadOf(chunk, constants.get(threadType, key), builder));
    const isVirtual = memoize(
      Infinity,
      (key: Key) => constants.number(constants.get(threadType, key), 'virtual') !== 0,
    );
    const [sortField, metricOf] = sorting(chunk, type, usual);
    const fields = new FieldReader(type, [
      'startTime',
      threadField,
      'stackTrace',
      weightField ?? '-',
      sortField,
    ]);
    const { values } = fields;
    const scale = usual.unit === 'nanoseconds' ? nanosPerTick : 1;
    let [last, profile]: [Metric | null, number] = [null, 0];
    const read = (): void => {
      fields.read(reader);
      const metric = metricOf(values[4]);
      const amount = weightField ? Number(values[3]) : 1;
      if (!metric || reader.at > reader.end) return;
      const { stack, ending } = traces.get(traceType, values[2]);
      const weight = amount < MAX_WEIGHT ? Math.round(amount * scale) : 0;
      const ticks = Number(values[0]);
      const thread = threads(values[1]);
      const time = timeOf(ticks);
      if (metric === ALLOCATED)
        return allocations.add(isVirtual(values[1]) ? null : values[1], {
          ticks,
          time,
          thread,
          weight,
          stack,
          ending,
        });
      if (metric !== last) [last, profile] = [metric, builder.profile(metric.name, metric.unit, true)];
      builder.samples.add(profile, thread, time, weight, stack, ending);
    };
    return [[type.id, read]];
  });
}
