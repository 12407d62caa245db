import type {
  Profile,
  ProfileIndex,
  SampledThread,
  SampledThreadIndex,
  StackIndex,
  Thread,
} from '../../shared/contract.ts';
import { nextCapacity } from '../../shared/input/limits.ts';
import { type Column, gathered, IntList, resized } from './columns.ts';
import { Interner } from './interning.ts';

export interface ProfileRecord extends Pick<Profile, 'name' | 'unit'> {
  /** If not, its samples' times are all 0. */
  hasTimes: boolean;
  /** Where a row stands for many samples, as in a summed-up profile: how many were taken in all. */
  samples: number | null;
}

export interface SampledThreadRecord extends Omit<SampledThread, 'thread'> {
  /** If its label holds a command line: what it is called in exports. */
  redactedName?: string | null;
}

/** Why a stack ended. */
export type Ending = Pick<Thread, 'end' | 'cutReason'>;

/** The ending of a whole stack. */
export const WHOLE = 0;

/** One value for each sample, in time order. A sample with a weight of each of several types is a row for each. */
export interface SampleColumns {
  /** An index into the dump's `Stacks`, or `NO_STACK`. */
  sampleStack: Int32Array;
  /** These three index the tables of `Samples`. */
  sampleThread: Int32Array;
  sampleProfile: Int32Array;
  sampleEnding: Int32Array;
  /** Nanoseconds since the first sample, or since the start of the timeline. */
  sampleTime: Float64Array;
  /** In the profile's unit. */
  sampleWeight: Float64Array;
}

export interface Samples extends SampleColumns {
  profiles: ProfileRecord[];
  threads: SampledThreadRecord[];
  endings: Ending[];
  /** By frame: the number of its function, from 0 without gaps. Frames of one function merge in every view. */
  frameFunction: Int32Array;
}

/** Frames with one key are of one function: only an importer knows whether a line is a call's or a definition's. */
export function numberFunctions<Frame>(
  frames: Frame[],
  keyOf: (frame: Frame, index: number) => string,
): Int32Array {
  const keys = new Interner<string, null>();
  return Int32Array.from(frames, (frame, index) => keys.intern(keyOf(frame, index), () => null));
}

/** Numbers endings by their `cutReason`, starting with `WHOLE`. */
export function newEndings(): Interner<string | null, Ending> {
  const endings = new Interner<string | null, Ending>();
  endings.intern(null, () => ({ end: 'complete', cutReason: null }));
  return endings;
}

/** The indexes of `times` from the earliest. Those of one time keep their order. */
export function timeOrder(times: Float64Array): Int32Array {
  const order = new Int32Array(times.length);
  let isSorted = true;
  for (let index = 0; index < order.length; index++) {
    order[index] = index;
    if (index > 0 && times[index] < times[index - 1]) isSorted = false;
  }
  return isSorted ? order : order.sort((a, b) => times[a] - times[b] || a - b);
}

/** Takes samples in any order. Those of one time keep the order in which they were added. */
export class SampleList {
  private readonly stack = new IntList();
  private readonly thread = new IntList();
  private readonly profile = new IntList();
  private readonly ending = new IntList();
  private time = new Float64Array(64);
  private weight = new Float64Array(64);
  private isInOrder = true;

  get length(): number {
    return this.stack.length;
  }

  /** `time` is in nanoseconds from any origin. */
  add(
    profile: ProfileIndex,
    thread: SampledThreadIndex,
    time: number,
    weight: number,
    stack: StackIndex,
    ending: number,
  ): void {
    const { length } = this;
    if (length === this.time.length) {
      const capacity = nextCapacity(length, 'samples');
      this.time = resized(this.time, capacity);
      this.weight = resized(this.weight, capacity);
    }
    if (length > 0 && time < this.time[length - 1]) this.isInOrder = false;
    this.time[length] = time;
    this.weight[length] = weight;
    this.stack.push(stack);
    this.thread.push(thread);
    this.profile.push(profile);
    this.ending.push(ending);
  }

  /** Times are counted from `start`, or else from the first sample. */
  build(start?: number): SampleColumns {
    const time = this.time.subarray(0, this.length);
    const order = this.isInOrder ? null : timeOrder(time);
    const ordered = <C extends Column>(column: C): C => (order ? gathered(column, order) : column);
    const sampleTime = ordered(time);
    const origin = start ?? sampleTime[0];
    if (origin !== 0) for (let sample = 0; sample < sampleTime.length; sample++) sampleTime[sample] -= origin;
    return {
      sampleStack: ordered(this.stack.toColumn()),
      sampleThread: ordered(this.thread.toColumn()),
      sampleProfile: ordered(this.profile.toColumn()),
      sampleEnding: ordered(this.ending.toColumn()),
      sampleTime,
      sampleWeight: ordered(this.weight.subarray(0, this.length)),
    };
  }
}
