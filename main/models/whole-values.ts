// How a runtime gives its strings and buffers whole. Searching, showing and saving them is written once, over this.
import type { ObjectIndex } from '../../shared/contract.ts';
import type { Extent } from './extent.ts';
import type { Site } from './heap.ts';

export type Encoding = 'utf8' | 'latin1' | 'utf16le' | 'utf16be';

/** Why a part of a value cannot be read. A `cycle` leads back to an earlier part, and a `slice` has no known bounds. */
export type Gap = 'unevaluated' | 'cycle' | 'cut' | 'slice' | 'missing';

/** A value has either strings or extents. An empty string marks work done, so that a reader can stop in time. */
export type Piece = string | Extent | { gap: Gap };

export interface WholeValue {
  /** Of its extents: `bytes` if they need not be text. Null if its pieces are strings. */
  encoding: Encoding | 'bytes' | null;
  /** In order. They must end, even in a damaged dump, and are taken once. */
  pieces: Iterable<Piece>;
}

/**
 * - `value`: what people think of as one string.
 * - `storage`: one extent, which values may lie in. It is reported only for a match that none of them has.
 * - `view`: a value that lies wholly in a `storage` that it has an edge to. It is read only if that has a match.
 * - `link`: an indirection, which holds what it points to only if it is held itself.
 */
export type TextRole = 'value' | 'storage' | 'view' | 'link';

export interface WholeValues {
  /** Null for objects that a search passes over. */
  roleOf(site: Site): TextRole | null;
  /** Whether such an edge leads to more of the same value, as a string's tail does. What only those reach is no value. */
  isPartEdge?(site: Site): ((label: number) => boolean) | null;
  /** Null for what is no text or buffer. It must be quick: the work is done as the pieces are taken. */
  open(address: number, object: ObjectIndex): WholeValue | null;
  /** All of a `storage`, if `open` gives only the part that is in use. */
  bufferOf?(address: number, object: ObjectIndex): Extent | null;
  /** A part of an extent, cut short where the dump lacks it. It need last only until the next call. */
  bytes(start: number, length: number): Buffer;
  /** If the dump spoils some characters of strings: how it spells a text, what shows that it has, and what to say. */
  spoiling?: { spelt(text: string): string; sign: RegExp; note: string };
}
