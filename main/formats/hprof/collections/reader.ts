// What the readers of the several collections have in common.
import type { Collection, Entries, Entry, Item } from '../../../models/collections.ts';
import type { Values } from '../values.ts';
import type { JavaArray, Links } from '../links.ts';

/** A collection's own object. Its fields are the library's, whatever a subclass calls its own. */
export class Head {
  readonly object: number;
  readonly links: Links;
  readonly values: Values;
  /** The collection in a field. */
  readonly inner: (name: string) => Collection | null;

  constructor(object: number, links: Links, open: (inner: number) => Collection | null) {
    this.object = object;
    this.links = links;
    this.values = links.values;
    this.inner = (name) => open(this.link(name));
  }

  has(name: string): boolean {
    return this.links.has(this.object, name);
  }

  link(name: string): number {
    return this.values.reference(this.object, name);
  }

  number(name: string): number | null {
    return this.values.number(this.object, name);
  }

  array(name: string): JavaArray | null {
    return this.links.array(this.link(name));
  }
}

/** Null for a layout that it does not know. */
export type Reader = (head: Head) => Collection | null;

export const member = (value: Item, holder: number): Entry => ({ key: null, value, holder });

export function* only(...entries: Entry[]): Entries {
  yield* entries;
  return undefined;
}
