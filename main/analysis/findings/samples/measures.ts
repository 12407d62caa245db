// What a profile's weights are of, as far as its name and unit tell.
import type { Profile } from '../../../../shared/contract.ts';
import { code } from '../../../../shared/text/names.ts';
import { CPU_SAMPLES } from '../../../../shared/text/profiles.ts';

export interface Measure {
  /** `cpu` has only running threads. `elapsed` may have waiting ones too, and `delay` has only those. */
  kind: 'cpu' | 'elapsed' | 'delay' | 'memory' | 'events';
  /** Completes "half of the …". */
  noun: string;
  /** Its weights are measured, so few records are enough. */
  isExact?: boolean;
  /** Less than this for each second of a recording is no one's problem. */
  minRate?: number;
}

const CPU_EVENT = /^(?:cpu$|CPU time$|(?:cpu|task)-clock)/;
const CYCLES = /(?:^|\/|cpu-)cycles(?:$|[:/])/;
const DELAY = /^delay$|\b(?:locks?|monitors?|contention|waits?)\b/i;

export function measureOf({ name, unit }: Pick<Profile, 'name' | 'unit'>): Measure {
  if (unit === 'bytes') {
    if (name === 'inuse_space') return { kind: 'memory', noun: 'memory in use' };
    // V8 leaves out what has been collected, unless it is told not to.
    const isAllocated = /alloc/i.test(name) && name !== 'Sampled allocations';
    return isAllocated
      ? { kind: 'memory', noun: 'allocated memory', minRate: 10e6 }
      : { kind: 'memory', noun: 'sampled memory' };
  }
  if (unit === 'nanoseconds') {
    if (DELAY.test(name)) return { kind: 'delay', noun: 'recorded waiting', isExact: true, minRate: 0.5e9 };
    if (CPU_EVENT.test(name)) return { kind: 'cpu', noun: 'CPU time' };
    if (name === 'Trace events') return { kind: 'elapsed', noun: 'traced time', isExact: true };
    return { kind: 'elapsed', noun: 'sampled time' };
  }
  if (CPU_EVENT.test(name) || CYCLES.test(name)) return { kind: 'cpu', noun: 'CPU time' };
  if (name === CPU_SAMPLES) return { kind: 'cpu', noun: 'sampled CPU time' };
  if (/\bsamples$/i.test(name)) return { kind: 'elapsed', noun: 'samples' };
  return { kind: 'events', noun: `${code(name)} count` };
}

export const isTime = ({ kind }: Measure): boolean => kind === 'cpu' || kind === 'elapsed';

/** A longer time without any sample may lie between recordings that were joined. */
const MAX_GAP = 10e9;

/** `times` are those of all samples, in order. */
export function recordedLength(times: Float64Array): number {
  let length = 0;
  for (let at = 0; at < times.length; at++) {
    const gap = times[at] - (at > 0 ? times[at - 1] : 0);
    if (gap <= MAX_GAP) length += gap;
  }
  return length;
}

/** What one sample weighs. Without times, a record may stand for many, and then no more than the least of `weights`. */
export function sampleWeight(
  { total, samples, duration }: Profile,
  weights: Iterable<number>,
  scale = 1,
): number {
  let least = samples > 0 ? (total * scale) / samples : 0;
  if (duration === null) for (const weight of weights) if (weight > 0) least = Math.min(least, weight);
  return least;
}
