// The small tables that analyses produce.
import type { Grouping, LockName, ObjectIndex, SiteIndex, ThreadIndex } from '../../shared/contract.ts';

export interface Tally {
  count: number;
  /** The sum of their shallow sizes. */
  bytes: number;
}

export function total(parts: Tally[]): Tally {
  return parts.reduce((sum, { count, bytes }) => ({ count: sum.count + count, bytes: sum.bytes + bytes }), {
    count: 0,
    bytes: 0,
  });
}

export interface ClassRetained {
  by: Grouping;
  key: number;
  retained: number;
}

/** A node of the retained tree. Parents come before their children. */
export interface RetainedGroup {
  parent: number;
  /** `shared` holds what no single root does; `rest` stands for children too small to keep. */
  role: 'root' | 'shared' | 'objects' | 'rest';
  count: number;
  self: number;
  total: number;
}

/** The object with the largest retained size in a set, and that size. */
export interface Example {
  example: ObjectIndex;
  exampleRetained: number;
}

/** The members of a group that come from one site. */
export interface GroupSite extends Tally, Example {
  group: number;
  site: SiteIndex;
}

export interface RetainerSet {
  /** Rows of the table of retainers. */
  retainers: number[];
  /** It stands for every set with too many retainers. */
  merged: boolean;
}

/** The objects of a retainer set that come from one site. */
export interface SetSite extends Tally, Example {
  set: number;
  site: SiteIndex;
}

/** The result of deadlock analysis for one `WaitRecord`. */
export interface ThreadWait {
  thread: ThreadIndex;
  waitsFor: ThreadIndex[];
  deadlock: number | null;
  inCycle: boolean;
  /** For a deadlocked thread: no thread that can run even reaches what it waits for. */
  isCertain: boolean;
  /** If only an exception can end the wait: a thread that can throw one. */
  thrower?: ThreadIndex | null;
  /** Of its first object. Only locks that are held, or that many wait for, are named. */
  lockName?: LockName | null;
}

/** It can never wake, but only because of the threads that it waits for. */
export const isBehind = (wait: ThreadWait | undefined): boolean =>
  wait !== undefined && wait.deadlock !== null && !wait.inCycle && wait.waitsFor.length > 0;
