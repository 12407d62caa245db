import type { Anchor } from '../notes/notes.ts';
import type { SourceLocation } from '../source/location.ts';
import type { Subject } from './common.ts';
import type { FrameIndex, ThreadIndex } from './indexes.ts';

/** Where a note's anchor is in this analysis. */
export interface Placement {
  subject: Subject | null;
  /** Always one of a file that the trace itself names. */
  location: SourceLocation | null;
  /** The frames that a note on a frame marks. */
  frames?: FrameIndex[];
  band?: number;
  /** The anchor as this analysis would make it, with the names that it has now. */
  anchor?: Anchor;
  /** False too while the stage that would have it is not stored. */
  isGone: boolean;
}

export interface AnchorQueries {
  anchorOf(subject: Subject): Anchor;
  place(anchors: Anchor[]): Placement[];
  /** A thread whose stack has the frame, and in which row of `foldedFrames`. `preferred` is a `threadId`. */
  stackWith(query: {
    frame: FrameIndex;
    preferred: string | null;
  }): { thread: ThreadIndex; row: number; withNative: boolean } | null;
  /** A line of each source file of the trace whose path ends in `file`. */
  findLines(query: { file: string; line: number }): SourceLocation[];
}
