import type { SourceLocation } from '../source/location.ts';
import type { Page } from './common.ts';
import type { FrameIndex } from './indexes.ts';
import type { FunctionRow, SampleFilter } from './samples.ts';

/** A function, by any of its frames. */
export interface FunctionQuery extends SampleFilter {
  frame: FrameIndex;
}

/** A direct caller or callee. */
export interface Neighbour extends FunctionRow {
  /** Of the samples that have this call, each counted once. */
  weight: number;
}

/** Each list is heaviest first. */
export interface FunctionDetails extends Pick<FunctionRow, 'id' | 'self' | 'total'> {
  /** The self weight of the frames that are inlined into it. Transforms only choose the samples for it. */
  inlined: number;
  /** The weight that the filter leaves. */
  whole: number;
  callers: Page<Neighbour>;
  callees: Page<Neighbour>;
  lines: Page<Pick<FunctionRow, 'self' | 'total'> & { location: SourceLocation }>;
}

export interface InstructionName {
  /** `parse+0x1f`. Null without a symbol. */
  place: string | null;
  /** Null unless it is x86-64 code whose file is there. */
  text: string | null;
}

export interface HotInstruction extends InstructionName {
  /** As its frame has it. */
  address: string;
  /** Of the samples that were taken at it. */
  self: number;
}

export interface FunctionQueries {
  functionDetails(query: FunctionQuery & { limit: number }): FunctionDetails;
  /** Heaviest first. Empty unless the profile has addresses. */
  hotInstructions(query: FunctionQuery & { limit: number }): Page<HotInstruction>;
}
