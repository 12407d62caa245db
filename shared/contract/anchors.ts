import type { Anchor } from '../notes.ts';
import type { SourceLocation } from '../source.ts';
import type { Named, Subject } from './common.ts';

/** Where a note's anchor is in this analysis. */
export interface Placement {
  subject: Subject | null;
  /** Always one of a file that the trace itself names. */
  location: SourceLocation | null;
  /** What a frame is called now. */
  frame?: Pick<Named, 'name' | 'module'>;
  /** False too while the stage that would have it is not stored. */
  isGone: boolean;
}

export interface AnchorQueries {
  anchorOf(subject: Subject): Anchor;
  place(anchors: Anchor[]): Placement[];
  /** A line of each source file of the trace whose path ends in `file`. */
  findLines(query: { file: string; line: number }): SourceLocation[];
}
