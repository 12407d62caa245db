import type { SourceLocation } from '../source/location.ts';
import type { FrameIndex, ObjectIndex, ThreadIndex } from './indexes.ts';

export interface Range {
  offset: number;
  limit: number;
}

export interface Page<Row> {
  /** How many rows there are in all. */
  total: number;
  rows: Row[];
}

/** The broad kind of a frame or object, which decides its colour. */
export type Category =
  | 'root'
  | 'thread'
  | 'frame'
  | 'runtime'
  | 'data'
  | 'collection'
  | 'mutable'
  | 'thunk'
  | 'function'
  | 'bytes'
  | 'global';

/** How any frame, object or group of them is shown. */
export interface Named {
  /** Short, for display: `Map.Bin`, `thunk render`, `Thread “auditor”`. */
  name: string;
  /** For hover: `containers-0.7-inplace:Data.Map.Internal.Bin`. */
  fullName: string;
  category: Category;
  module: string | null;
  location: SourceLocation | null;
  /** The name was guessed from a nearby symbol. */
  approximate: boolean;
}

/** Anything that can be selected. Numbers are handles that hold for one analysis only. */
export type Subject =
  { kind: 'thread'; thread: ThreadIndex } | { kind: 'frame'; frame: FrameIndex } | HeapSubject;

export type HeapSubject =
  | { kind: 'object'; object: ObjectIndex }
  /** A node of the retained tree. */
  | { kind: 'group'; group: number }
  /** A row of the census. */
  | { kind: 'class'; by: Grouping; key: number }
  /** The objects that have one set of nearest retainers. */
  | { kind: 'set'; set: number }
  /** Those of a row of the census by type that a baseline, named by its fingerprint, does not have. */
  | { kind: 'new'; key: number; baseline: string }
  /** A row of a retainer tree. */
  | { kind: 'holders'; of: HeapSubject; trail: number[]; ignore?: HeapSubject[]; weak?: boolean };

export type Grouping = 'type' | 'source' | 'module';
