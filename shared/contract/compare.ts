import type { Grouping, HeapSubject, Named, Page, Range } from './common.ts';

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

export interface CompareQueries {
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
