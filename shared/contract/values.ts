import type { HeapObject } from './heap.ts';
import type { ObjectIndex } from './indexes.ts';

/** A value that has the text that was searched for. */
export interface ValueHit extends HeapObject {
  /** Its first match, with some of what is around it. Nothing in it is escaped. */
  match: { before: string; text: string; after: string };
  /** What holds it on the shortest path from a root, and by which field, if that is known. */
  holder: (HeapObject & { edge: string | null }) | null;
}

/** How far a search by value has come. */
export interface ValueSearchState {
  /** It is 1 only at the end. */
  fraction: number;
  total: number;
  /** Those that retain most. */
  hits: ValueHit[];
  /** What could not be searched. */
  notes: string[];
}

export interface ValuePart {
  /** Bytes that are no text are given in hex. */
  text: string;
  hasMore: boolean;
  /** What the dump lacks of the value, up to the end of this part. */
  notes: string[];
}

export interface SavedValue {
  bytes: number;
  /** What the dump lacks of the value. */
  notes: string[];
}

export interface ValueQueries {
  /** Characters of a string, a buffer or a big integer. Null for any other object, and without the original dump. */
  valuePart(query: { object: ObjectIndex; offset: number; limit: number }): ValuePart | null;
}
