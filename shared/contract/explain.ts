import type { SourceLocation } from '../source/location.ts';
import type { HeapSubject, Named, Page, Range, Subject } from './common.ts';
import type { HeapObject } from './heap.ts';
import type { HeapClaim } from './heap-claims.ts';
import type { ThreadIndex } from './indexes.ts';
import type { SampleClaim } from './sample-claims.ts';
import type { ThreadClaim } from './thread-claims.ts';
import type { Frame, Thread } from './threads.ts';
import type { TimeRange } from './timeline.ts';

export type FindingRule =
  | 'crash'
  | 'deadlock'
  | 'accumulation'
  | 'thunk-chain'
  | 'lazy-field'
  | 'captured'
  | 'unread-channel'
  | 'unsent-writes'
  | 'suspended-calls'
  | 'large-global'
  | 'pinned-slices'
  | 'pinned-fragmentation'
  | 'foreign-buffers'
  | 'unreachable-blocks'
  | 'leftover-pointers'
  | 'malloc-free'
  | 'collector-spare'
  | 'uncollected-cycles'
  | 'heap-damage'
  | 'sliced-strings'
  | 'soft-cache'
  | 'array-views'
  | 'saved-exceptions'
  | 'queue-backlog'
  | 'function-cache'
  | 'failed-task'
  | 'duplicates'
  | 'detached-dom'
  | 'deep-stack'
  | 'stuck-threads'
  | 'steady-growth'
  | 'long-pauses'
  | 'low-productivity'
  | 'hot-path'
  | 'collector-time'
  | 'lock-time'
  | 'long-waits';

/** Something that stands out in a trace. In its texts, `backticks` enclose names from the program. */
export interface Finding {
  kind: 'crash' | 'corruption' | 'deadlock' | 'leak' | 'waste' | 'stack' | 'contention' | 'gc' | 'hot';
  rule: FindingRule;
  /** One short sentence: "The field `sessions` of `Registry` holds 71% of the heap." */
  title: string;
  /** What it is, in a sentence or two. */
  text: string;
  /** The facts behind it, each with what to select for a closer look. */
  evidence: { text: string; location: SourceLocation | null; subject: Subject | null }[];
  /** What is usually done about it. */
  remedy: string;
  /** The memory at stake. */
  bytes: number | null;
  /** The line that is most to blame. */
  location: SourceLocation | null;
  /** What that line is: `built here`, `waits here`, `the nearest frame`. */
  locationLabel?: string | null;
  /** What its sentences on memory were written from. */
  heapClaims?: HeapClaim[] | null;
  /** A holder's name between backticks, and the files that have it by that name, for looking it up in the source. */
  holderName?: string | null;
  holderFiles?: SourceLocation[] | null;
  /** The same of the class of what it holds. */
  entryName?: string | null;
  entryFile?: SourceLocation | null;
  subject: Subject | null;
  /** For `deadlock`. */
  deadlock: number | null;
  /** Of a finding about a crowd of threads: all of them. */
  threads?: ThreadIndex[] | null;
  /** What its sentences say of threads. */
  threadClaims?: ThreadClaim[] | null;
  /** What its sentences say of a profile. */
  sampleClaims?: SampleClaim[] | null;
  /** On the last finding that is kept of its rule: how many lesser ones were left out. */
  omitted?: number | null;
  /** Where the timeline shows it. */
  timeline?: { range: TimeRange; band: number | null } | null;
}

/** A lock that an input without a heap names. */
export interface Lock {
  /** Its type. */
  name: string;
  id: string | null;
}

/** What a lock is called, after what refers to it. */
export interface LockName {
  /** `accounts`. A guess starts with `~`. */
  short: string;
  /** For a sentence: "the MVar in pointer 1 of `Bank`". */
  phrase: string;
}

/** Something that the findings say nothing about. In `reason`, `backticks` enclose code. */
export interface NotExamined {
  subject: 'locks' | 'heap' | 'native-memory' | 'unreachable' | 'samples';
  reason: string;
}

export interface Coverage {
  /** Each completes "Nothing stands out in …". */
  examined: string[];
  notExamined: NotExamined[];
}

/** What a blocked thread waits for. */
export interface Wait {
  /** Its MVar, thunk or message, or the TVars that its transaction read; at most 50. */
  objects: HeapObject[];
  objectCount: number;
  /** In place of `objects`, without a heap. */
  lock: Lock | null;
  /** Of the first object. */
  lockName: LockName | null;
  /** If only an exception can end the wait: who can throw one, as a phrase. */
  thrower: string | null;
  /** The threads that must act first: a lock's holder, a thunk's evaluator, the others in a deadlock. */
  waitsFor: Thread[];
  /** The deadlock that it is part of, or stuck behind. */
  deadlock: number | null;
  /** These three are of a native thread. Completes "Who must act is not known: …". */
  whyUnknown: string | null;
  /** The lock's holder is no thread of the process any more. */
  isAbandoned: boolean;
  isTimed: boolean;
}

/** Who can still reach what a thread waits for, other than those who wait for it too. */
export interface Reachers {
  /** At most 50. One that `isBehind` is deadlocked only in that it waits for others that are. */
  threads: (Thread & { deadlocked: boolean; isBehind: boolean })[];
  threadCount: number;
  /** Roots that are not threads, such as `Stable pointers`. */
  others: string[];
}

export interface Deadlock {
  /** Cycle members first, in the order of the cycle; at most 50. */
  threads: (Thread & { place: Frame | null; inCycle: boolean })[];
  threadCount: number;
  /** For the picture: thread → object → thread. `to` is null when no other thread can reach the object. */
  arrows: {
    from: number;
    object: HeapObject | null;
    lock: Lock | null;
    lockName: LockName | null;
    to: number | null;
    /** The object is a lock that records its owner. Without `to`, that is gone. */
    isOwned: boolean;
  }[];
}

/** The objects that have the same nearest retainers, as GHC's `+RTS -hr` defines them. */
export interface RetainerSetRow {
  subject: HeapSubject;
  /** The names of the retainers, joined. */
  name: string;
  retainers: Named[];
  /** It stands for all sets with too many retainers to tell apart. */
  merged: boolean;
  count: number;
  bytes: number;
  /** Its largest types, at most 3. */
  types: { name: string; bytes: number }[];
}

export interface ExplainQueries {
  /** Most important first. Needs `findings`. */
  findings(): Finding[];
  /** Why the main profile has no finding, or null. `backticks` enclose names. Needs `findings`. */
  quietSamples(): string | null;
  /** Null for a thread that does not wait for another. This and the next three need `waits`. */
  wait(thread: ThreadIndex): Wait | null;
  /** Null where that cannot be known, as of a native thread that waits on a condition. */
  isDeadlocked(thread: ThreadIndex): boolean | null;
  /** Searches the heap backwards, so it can take a moment. Needs `paths` too. */
  reachers(thread: ThreadIndex): Reachers;
  /** The roots that reach the largest parts of what several roots share. Needs `paths` only. */
  sharers(): Reachers;
  deadlock(deadlock: number): Deadlock;
  /** Most bytes first. `text` is part of a retainer's name or file. Needs `sets`. */
  retainerSets(query: Range & { text?: string }): Page<RetainerSetRow> & { note: string | null };
}
