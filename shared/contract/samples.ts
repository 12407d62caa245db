import type { Named, Page, Range } from './common.ts';
import type { FrameIndex, ProfileIndex, SampledThreadIndex, StackIndex } from './indexes.ts';
import type { StackEnd } from './threads.ts';
import type { TimeRange } from './timeline.ts';

export type WeightUnit = 'nanoseconds' | 'bytes' | 'count';

/** Some samples: how many there are, and their weight in their profile's unit. */
export interface SampleTotals {
  samples: number;
  total: number;
}

export interface SampledThread {
  thread: SampledThreadIndex;
  /** The system's or runtime's number for it. One that changes program is listed once for each. */
  id: string;
  label: string | null;
  /** The id of its process. */
  process: string | null;
}

/** The samples of one event or sample type. */
export interface Profile extends SampleTotals {
  profile: ProfileIndex;
  /** `cpu-clock`, `alloc_space`. */
  name: string;
  unit: WeightUnit;
  /** From its first sample to its last, in nanoseconds. Null if samples have no times. */
  duration: number | null;
  /** From its first sample to the end of its last. Null if samples have no times. */
  span: TimeRange | null;
  /** Those that have samples in it, heaviest first. */
  threads: (SampledThread & SampleTotals)[];
  /** Its stacks that are not whole, by reason, heaviest first. */
  cuts: ({ end: StackEnd; cutReason: string } & SampleTotals)[];
}

/** A change to every stack. It goes by names, so it means the same in any trace. */
export interface Transform {
  /**
   * - `focus` keeps the stacks that have the function, from its outermost call inwards.
   * - `callers` keeps the same stacks, from that call outwards.
   * - `merge` takes the function out of stacks, and `drop` leaves out the stacks that have it.
   * - `collapse-recursion` takes out what follows its outermost call, up to and including its innermost.
   * - `collapse-module` makes each run of a module's functions one frame.
   */
  kind: 'focus' | 'callers' | 'merge' | 'drop' | 'collapse-recursion' | 'collapse-module';
  /** A function's short or full name; or a module's, as `moduleOf` gives it. */
  name: string;
  /** Picks one of the functions of that name. */
  id?: string;
}

/** Frames to take out of every stack, before any transform. Their weight goes to the nearest caller that is left. */
export interface FrameChoice {
  foldsInlined?: boolean;
  /** Runtimes and the kernel too. A stack that has nothing else goes to `Libraries and runtime`. */
  hidesLibrary?: boolean;
}

/** Some of a profile's samples. */
export interface SampleFilter extends FrameChoice {
  profile: ProfileIndex;
  /** All, if left out. */
  threads?: SampledThreadIndex[];
  /** A sample weighted in time lasts that long, and counts by the part that is inside. Ignored without times. */
  range?: TimeRange | null;
  /** Applied in order. */
  transforms?: Transform[];
}

/** Its `location` is that of its heaviest frame. */
export interface FunctionRow extends Named {
  /** Its lasting name, the same as that of its nodes in a tree. */
  id: string;
  /** That frame, for selecting it. Null for a collapsed module, and for what only a baseline has. */
  frame: FrameIndex | null;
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

export interface LineWeight extends Pick<FunctionRow, 'self' | 'total'> {
  line: number;
}

export interface Sample {
  profile: ProfileIndex;
  thread: SampledThreadIndex;
  /** Nanoseconds since the trace's first sample. Null if samples have no times. */
  time: number | null;
  weight: number;
  /** For `stackColumns`. Equal stacks have equal numbers. */
  stack: StackIndex;
  end: StackEnd;
  cutReason: string | null;
}

export interface SampleQueries {
  /** In the input's order. Empty unless `info` says that there are samples. */
  profiles(): Profile[];
  /** Whether `foldsInlined` changes anything. */
  hasInlinedFrames(): boolean;
  /** The functions that the samples pass through, inlined ones included. */
  top(query: TopQuery): Page<FunctionRow>;
  /** The weight that a filter leaves. */
  sampleWeight(filter: SampleFilter): number;
  /** The lines of a source file, named as its frames name it, that the filter's samples pass through, in order. */
  lineWeights(query: SampleFilter & { file: string }): LineWeight[];
  /** The weight in each of `width` equal parts of the profile's `span`. */
  activity(query: Pick<SampleFilter, 'profile' | 'threads'> & FrameChoice & { width: number }): Float64Array;
  /** In time order. Without `threads`, those of every thread. */
  samples(query: Range & { threads?: SampledThreadIndex[] }): Page<Sample>;
  /** A sample's frames, innermost first, as `frameColumns` gives a thread's. */
  stackColumns(stack: StackIndex): { frame: Int32Array; repeat: Int32Array };
}
