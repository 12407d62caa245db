import type { ObjectIndex } from '../../shared/contract.ts';
import type { Collection } from './collections.ts';
import type { Extent } from './extent.ts';
import type { Site } from './heap.ts';
import type { WholeValues } from './whole-values.ts';

export type { Extent };

export interface Field {
  /** As on the edge that the heap has for it, if it has one. */
  label: number;
  /** The address that it points to, or the rendering of a word that is no pointer. */
  value: number | string;
  weak: boolean;
  /** Shown in place of its label. */
  name?: string;
  /** Shown in place of the preview of what it points to, which is only a part of its value. */
  preview?: string;
}

/** The user's source folders, for a runtime whose dumps lack the names of fields. */
export interface ProgramSource {
  /** Every file that may be a module, with the text of its package's manifest. A null `unit` means any package. */
  filesOf(unit: string | null, module: string): { text: string; manifest: string | null }[];
}

/** All that an object holds. Elements are read singly, as there can be millions. */
export interface Fields {
  named: Field[];
  elementCount: number;
  element(index: number): Field;
}

/**
 * A `buffer` is plain bytes, a `text` a buffer that is a whole string, a `slice` a view of part of a buffer,
 * and a `cell` a link of what may be a string.
 */
export type Role = 'buffer' | 'text' | 'slice' | 'cell';

export interface Digest {
  /** Equal for equal contents. */
  key: string;
  /** In bytes for a buffer, in cells for a string. */
  length: number;
}

/** From the most telling to the least. A `record` is the program's plain data, and a `context` has state too. */
export const LOCAL_KINDS = ['request', 'record', 'text', 'context'] as const;

export interface LocalValue {
  kind: (typeof LOCAL_KINDS)[number];
  text: () => string;
}

/**
 * What objects hold, read from the original dump on demand. An object is given by its address, and by its
 * number in the `StoredHeap`: that is `ROOT` for a field's value that is no object of the heap.
 */
export interface Contents {
  /** A short rendering of a value, or null if it has none. */
  preview(address: number, object: ObjectIndex): string | null;
  /** Left out, or null, if an object's edges are all that it holds. */
  fields?(address: number, object: ObjectIndex): Fields | null;
  /** All that a call in progress holds, by address, where its edges leave out constants. Null for what is no call. */
  variables?(address: number, object: ObjectIndex): { name: string; value: number }[] | null;
  /** Null for what is no collection. It must be quick: the work is done as the entries are walked. */
  collection?(address: number, object: ObjectIndex): Collection | null;
  /** For searching by value, and for reading a long one. */
  wholeValues?: WholeValues;
  /** Null for a value that says nothing of what a thread which holds it is working on. */
  asLocal?(address: number, object: ObjectIndex): LocalValue | null;
  /** What the source calls an edge that has a `fieldLabel`. */
  fieldName?(address: number, label: number): string | null;
  roleOf(site: Site): Role | null;
  /** What a slice shows of its buffer. */
  extent?(slice: number): Extent | null;
  /** Reads about `maxBytes`, spread over a longer buffer. Null if they are all zero, as in one not yet filled. */
  bufferDigest(buffer: number, maxBytes: number, object: ObjectIndex): Digest | null;
  holdsCharacter?(cell: number): boolean;
  /** Null unless a whole string of at most `maxLength` characters starts there. */
  stringDigest?(cell: number, maxLength: number): Digest | null;
}

export const NO_CONTENTS: Contents = { preview: () => null, roleOf: () => null, bufferDigest: () => null };
