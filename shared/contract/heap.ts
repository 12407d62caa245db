import type { SourceLocation } from '../source/location.ts';
import type { Grouping, HeapSubject, Named, Page, Range } from './common.ts';
import type { ObjectIndex } from './indexes.ts';
import type { Area, HeapArea } from './memory.ts';

export interface CensusRow extends Named {
  subject: HeapSubject;
  /** Null for the heap's own objects. */
  area: Area | null;
  count: number;
  bytes: number;
  /** Null until `dominators` is stored. */
  retained: number | null;
}

export interface CensusQuery extends Range {
  by: Grouping;
  sort: 'name' | 'count' | 'bytes' | 'retained';
  /** Part of a name, module or file. */
  text?: string;
  /** Whose rows. By default, only the heap's own. */
  areas?: readonly HeapArea[];
}

export interface HeapObject extends Named {
  object: ObjectIndex;
  /** Its address, or a name for an entry that stands for a set of roots. */
  id: string;
  /** As the census names it. */
  type: string;
  /** Null in the heap. A root that gathers dead blocks has their area. */
  area: Area | null;
  bytes: number;
  retained: number | null;
  /** The id of the object that every path to this one passes; null if only the roots as a whole hold it. */
  dominator: string | null;
}

/** One object, or a run of objects of one kind, on the way from a root. */
export interface PathStep extends Named {
  /** The first object of the run. */
  object: ObjectIndex;
  id: string;
  type: string;
  /** How the step before refers to it: `pointer 1`, `[7]`. */
  edge: string;
  /** That reference is weak. Unless asked to, a path takes one only to what has no other path. */
  weak?: boolean;
  repeat: number;
}

/** The figures of a selection in the heap. */
export interface HeapSummary extends Named {
  /** That of its example. */
  area: Area | null;
  count: number;
  bytes: number;
  retained: number | null;
  /** The member that retains most; `path` says why it is alive. Null for an empty selection. */
  example: ObjectIndex | null;
  /** Where the members were built, most bytes first; at most 8. */
  sites: { location: SourceLocation; count: number; bytes: number }[];
}

/** Objects of one kind that refer to the row above them in a retainer tree. */
export interface RetainerRow extends Named {
  /** Append this to the query's `trail` to expand the row. */
  key: number;
  /** The row's objects, for `ignore`. */
  subject: HeapSubject;
  count: number;
  /** How many selected objects have their shortest path through this row. 0 marks another holder. */
  holds: number;
  /** The member nearest to a root, its distance, and how it refers to the row above. */
  object: ObjectIndex;
  distance: number;
  edge: string;
  weak: boolean;
  /** `root`: every member is a root. `cycle`: they all stand in a row above. Neither can be expanded. */
  end: 'root' | 'cycle' | null;
}

export interface RetainerQuery extends Range {
  subject: HeapSubject;
  /** The keys of the rows from the subject to the one that is expanded. */
  trail: number[];
  /** Pretend that these objects are gone, to see what else holds the subject. */
  ignore?: HeapSubject[];
  /** Follow weak references too. This is worked out when asked, so it can take a moment. */
  weak?: boolean;
}

export interface HeapQueries {
  /** Needs `census`. */
  census(query: CensusQuery): Page<CensusRow>;
  /** The selection for a type, given by its full or short name. Several can share one; `Name file:line` tells them apart. */
  findTypes(name: string): CensusRow[];
  /** The object at an address, or null. */
  findObject(id: string): ObjectIndex | null;
  /** Largest retained size first; all objects without a subject. Needs `dominators`. */
  objects(query: Range & { subject?: HeapSubject }): Page<HeapObject>;
  describe(subject: HeapSubject): HeapSummary;

  /** A shortest path from a root to the object. `fold` joins runs and cycles, and hides plumbing. Needs `paths`. */
  path(query: { object: ObjectIndex; fold: boolean; weak?: boolean }): PathStep[];
  /**
   * Members whose shortest paths differ in kind, with how many go that way and what those keep alive, most
   * bytes first. A byte counts for the nearest member that dominates it.
   */
  nearest(query: {
    subject: HeapSubject;
    limit: number;
    weak?: boolean;
  }): { object: ObjectIndex; count: number; bytes: number }[];
  /** One level of the retainer tree: most `holds` first, then nearest to a root. */
  retainers(query: RetainerQuery): Page<RetainerRow>;

  /** How much of the subject would still be alive without the ignored objects, and how much of the heap would go. */
  without(query: { subject: HeapSubject; ignore: HeapSubject[] }): {
    stillAlive: number;
    count: number;
    freedBytes: number;
  };
}
