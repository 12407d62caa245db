import type { Named, Page, Range, Subject } from './common.ts';
import type { HeapObject } from './heap.ts';
import type { ObjectIndex, ThreadIndex } from './indexes.ts';

/** One field of an object, or one reference to it. */
export interface Reference {
  /** `pointer 2`, `[7]`, `value`. */
  label: string;
  /** The other end; null for a field that holds a number or a constant. */
  object: HeapObject | null;
  /** What that is, if it can be shown: `42`, `"hello"`, `Nothing`, `list of 1,000`. */
  preview: string | null;
  /** It keeps nothing alive. */
  weak: boolean;
}

/** An object or a constant that a call in progress holds. */
export interface Local extends Reference {
  frame: Named;
  /** Equal for the locals of one call. */
  call: number;
}

/** The value on a thread's stack that best says what it is working on. */
export interface TellingLocal {
  object: ObjectIndex;
  /** `text` is then its method and path. */
  isRequest: boolean;
  text: string;
}

export interface TellingLocalQueries {
  /** Null for a thread that has none, and for all before `census` is stored or without the original dump. */
  tellingLocals(threads: ThreadIndex[]): (TellingLocal | null)[];
}

export interface SearchHit extends Named {
  what: 'object' | 'type' | 'module' | 'source' | 'thread' | 'frame';
  /** Such as `12,000 objects · 288 kB`. */
  detail: string;
  subject: Subject;
}

export interface InspectQueries {
  /** Previews are read from the original dump; `note` says why there are none if that has gone or changed. */
  object(object: ObjectIndex): HeapObject & { preview: string | null; note: string | null };
  fields(query: Range & { object: ObjectIndex }): Page<Reference>;
  /** Nearest to a root first. Needs `paths`. */
  referrers(query: Range & { object: ObjectIndex }): Page<Reference>;
  /** Innermost call first. Of a very deep stack, only the innermost calls. */
  locals(thread: ThreadIndex): { rows: Local[]; isWhole: boolean };
  /** By address, type, module, `File.hs:20`, thread or function; best first. Searches the stages that are stored. */
  search(query: { text: string; limit: number }): SearchHit[];
}
