import type { Named, Page, Range } from './common.ts';
import type { StackEnd } from './threads.ts';

export type WeightUnit = 'nanoseconds' | 'bytes' | 'count';

/** Some samples: how many there are, and their weight in their profile's unit. */
export interface SampleTotals {
  samples: number;
  total: number;
}

export interface SampledThread {
  thread: number;
  /** The system's or runtime's number for it. One that changes program is listed once for each. */
  id: string;
  label: string | null;
  /** The id of its process. */
  process: string | null;
}

/** The samples of one event or sample type. */
export interface Profile extends SampleTotals {
  profile: number;
  /** `cpu-clock`, `alloc_space`. */
  name: string;
  unit: WeightUnit;
  /** From its first sample to its last, in nanoseconds. Null if samples have no times. */
  duration: number | null;
  /** Those that have samples in it, heaviest first. */
  threads: (SampledThread & SampleTotals)[];
  /** Its stacks that are not whole, by reason, heaviest first. */
  cuts: ({ end: StackEnd; cutReason: string } & SampleTotals)[];
}

/** Some of a profile's samples. */
export interface SampleFilter {
  profile: number;
  /** All, if left out. */
  threads?: number[];
}

/** Its `location` is that of its heaviest frame. */
export interface FunctionRow extends Named {
  /** That frame, for selecting it. */
  frame: number;
  /** Weight of the samples that it is the innermost frame of. */
  self: number;
  /** Weight of the samples that it is anywhere in, each counted once. */
  total: number;
}

export interface TopQuery extends SampleFilter, Range {
  /** Weights go from the largest down. */
  sort: 'self' | 'total' | 'name';
  /** Part of a name, module or file. */
  text?: string;
}

export interface Sample {
  profile: number;
  thread: number;
  /** Nanoseconds since the trace's first sample. Null if samples have no times. */
  time: number | null;
  weight: number;
  /** For `stackColumns`. Equal stacks have equal numbers. */
  stack: number;
  end: StackEnd;
  cutReason: string | null;
}

export interface SampleQueries {
  /** In the input's order. Empty unless `info` says that there are samples. */
  profiles(): Profile[];
  /** The functions that the samples pass through, inlined ones included. */
  top(query: TopQuery): Page<FunctionRow>;
  /** In time order. Without `threads`, those of every thread. */
  samples(query: Range & { threads?: number[] }): Page<Sample>;
  /** A sample's frames, innermost first, as `frameColumns` gives a thread's. */
  stackColumns(stack: number): { frame: Int32Array; repeat: Int32Array };
}
