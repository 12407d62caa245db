import type { Grouping, HeapSubject, Named, Page, Range } from './common.ts';
import type { FunctionRow, Profile, TopQuery, Transform } from './samples.ts';

/** `holder` charges each object to the nearest variable, thread or global that dominates it. */
export type GrowthGrouping = Grouping | 'holder';

/** By type, the objects allocated between the two snapshots and still alive. It needs `canMatchIds`. */
export type NewGrouping = 'new';

/** Matched by name and place, since a collector moves objects. For `new`, matched by id, and `before` is 0. */
export interface GrowthRow extends Named {
  before: number;
  after: number;
  countBefore: number;
  countAfter: number;
  /** In this trace; null for what only the baseline has. */
  subject: HeapSubject | null;
}

/** A whole profile against its `counterpart` in the baseline. */
export interface ProfileComparison {
  profile: number;
  transforms?: Transform[];
  /** Scales the baseline to this profile's total, so that shares are compared. Always so if their units differ. */
  normalised: boolean;
}

/** Its own weights are those in this trace. */
export interface FunctionChange extends FunctionRow {
  selfBefore: number;
  totalBefore: number;
}

export interface CompareQueries {
  /** Empty without a baseline. */
  baselineProfiles(): Profile[];
  /** Sorted by weight, the largest change either way comes first. */
  functionChanges(query: ProfileComparison & Range & Pick<TopQuery, 'sort' | 'text'>): Page<FunctionChange>;
  /** The earlier snapshot that this one is compared with, or null. */
  baseline(): {
    file: string;
    objects: number;
    bytes: number;
    warnings: string[];
    /** It is an earlier snapshot of the same process, in which objects keep their ids. */
    canMatchIds: boolean;
  } | null;
  /** Largest change first. Both traces need `dominators`. */
  growth(query: Range & { by: GrowthGrouping | NewGrouping; text?: string }): Page<GrowthRow>;
}
