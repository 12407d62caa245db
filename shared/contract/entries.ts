import type { Page, Range } from './common.ts';
import type { HeapObject } from './heap.ts';
import type { ObjectIndex } from './indexes.ts';

/** A key or a value of a collection. */
export interface EntryItem {
  /** Null for a number or a constant. */
  object: HeapObject | null;
  /** Its preview, or else its name. */
  text: string;
}

export interface CollectionEntry {
  /** Its place in the collection's own order. Null where a thunk hides that. */
  index: number | null;
  /** Null in anything but a map. */
  key: EntryItem | null;
  value: EntryItem;
  /** What the key and the value retain together. Null until `dominators` is stored. */
  retained: number | null;
  /** How much of that something else keeps alive too, so that removing the entry would not free it. */
  shared: number | null;
}

export type EntryOrder = 'own' | 'retained';

export interface EntryPage extends Page<CollectionEntry> {
  kind: 'map' | 'set' | 'list';
  /** If not, there are more than `total`, which grows as later pages are asked for. */
  isCounted: boolean;
  /** Why the entries are not all that the collection has, as far as the walk has found. */
  note: string | null;
}

export interface EntryQueries {
  /** Null for what is no collection or only a small record, and without the original dump. */
  collectionKind(object: ObjectIndex): EntryPage['kind'] | null;
  /** It throws for what is no collection, and without the original dump, from which entries are read. */
  entries(query: Range & { object: ObjectIndex; order: EntryOrder; withCount?: boolean }): EntryPage;
}
