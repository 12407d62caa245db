import type { Grouping, HeapSubject, Named, Page, Range } from './common.ts';

/** `holder` charges each object to the nearest variable, thread or global that dominates it. */
export type GrowthGrouping = Grouping | 'holder';

/** Matched by name and place, never by address: the collector moves objects. */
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
  baseline(): { file: string; objects: number; bytes: number; warnings: string[] } | null;
  /** Largest change first. Both traces need `dominators`. */
  growth(query: Range & { by: GrowthGrouping; text?: string }): Page<GrowthRow>;
}
