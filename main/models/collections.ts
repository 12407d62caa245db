// What a map, set, list, array or queue holds, as its runtime reads it from the original dump.
import type { ObjectIndex } from '../../shared/contract.ts';

/**
 * A key or a value: an object of the heap, or else the rendering of a number or a constant. A walk passes
 * millions of entries to show a few, so a rendering that costs anything is given as a function.
 */
export type Item = ObjectIndex | string | (() => string) | Inline;

/** A value that lies in its holder, as a struct does in an array, and has pointers. */
export interface Inline {
  text(): string;
  targets(): ObjectIndex[];
}

export interface Entry {
  /** Null in anything but a map. */
  key: Item | null;
  value: Item;
  /** The node or array that points at the key and the value. */
  holder: ObjectIndex;
  /** The program may meet it sooner or later than it is listed. */
  isIndexUnknown?: boolean;
}

/**
 * It returns a sentence if there is more to say than the entries: that the rest is unevaluated, cyclic or
 * damaged. It must end whatever the dump holds.
 */
export type Entries = Generator<Entry, string | undefined, undefined>;

export interface Collection {
  kind: 'map' | 'set' | 'list';
  /** As the collection itself states it. Null if only a walk tells. */
  count: number | null;
  /** Its entries are only its few fields, so it is listed only on request. */
  isRecord?: boolean;
  /** What must be said however few entries are shown. */
  caveat?: string;
  /** In the order in which the program would meet them. */
  entries(): Entries;
}

export const CYCLIC = 'It leads back into itself here, so no more is listed.';
export const DAMAGED = 'It is damaged here, or was being changed, so the rest is not listed.';

const PAGE_BITS = 16;

/** The nodes that a walk has passed, so that it ends at a loop. A `Set` would stop at 2^24 of them. */
export class Visited {
  private readonly pages: (Uint8Array | undefined)[] = [];

  /** False if it was there already. */
  add(node: ObjectIndex): boolean {
    const page = (this.pages[node >>> PAGE_BITS] ??= new Uint8Array(2 ** PAGE_BITS / 8));
    const [at, bit] = [(node & (2 ** PAGE_BITS - 1)) >>> 3, 1 << (node & 7)];
    const isNew = (page[at] & bit) === 0;
    page[at] |= bit;
    return isNew;
  }
}
