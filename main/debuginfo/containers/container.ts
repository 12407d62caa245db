// What is known of a standard container or smart pointer: where it keeps its values, and in what storage.
import { isPointer, type Type } from '../dwarf/type.ts';

const MAX_SEARCHED_TYPES = 200;

/** A stopped process's memory. What it lacks reads as zeros. */
export interface Words {
  word(address: number): number;
  u32(address: number): number;
  u16(address: number): number;
  u8(address: number): number;
}

/**
 * A `buffer` has a row of values and a `node` one or a few. An `index` only points at those, as a hash table's
 * buckets do. A `box` is what a smart pointer owns.
 */
export type StorageRole = 'buffer' | 'node' | 'index' | 'box';

export interface ContainerVisitor {
  /**
   * An allocation of at least `bytes`, before the values in it. False leaves it out, with all that it leads to.
   * Memory may be damaged, so a visitor must refuse what it has seen, or else stop at a count.
   */
  storage(role: StorageRole, start: number, bytes: number): boolean;
  /** `count` values in a row. In a map, each key comes just before its value. */
  values(type: Type, address: number, count: number): void;
  /** A pointer that says no more than a plain one: it may be to a base class, or to the first of an array. */
  pointer(type: Type, address: number): void;
  /** The contents of a box that only a Rust vtable describes. `header` is the bytes of its counts. */
  erased(vtable: number, start: number, header: number): void;
}

export interface Container {
  kind: 'string' | 'sequence' | 'set' | 'map' | 'pointer' | 'optional';
  /** As people call it: `map`, `Arc`, `make_shared`. */
  noun: string;
  /** Of a map. */
  key: Type | null;
  /** Null if it is `void`, or only known at run time. */
  value: Type | null;
  /** Where a node or a box that has just one value has it and its key, or where an optional has it. */
  place: { key: number; value: number } | null;
  /** How many values it has. Null if only a walk can tell. */
  length(memory: Words, address: number): number | null;
  /** In the order of the values. It visits no spare capacity. */
  walk(memory: Words, address: number, visitor: ContainerVisitor): void;
}

export interface Field {
  offset: number;
  type: Type;
}

export const alignUp = (offset: number, alignment: number): number =>
  Math.ceil(offset / alignment) * alignment;

/** The outermost member that fits, through any bases and wrappers, since these differ between versions. */
export function findField(outer: Field, fits: (name: string | null, type: Type) => boolean): Field | null {
  const pending = [outer];
  for (let at = 0; at < pending.length && at < MAX_SEARCHED_TYPES; at++) {
    const holder = pending[at].type.resolved();
    if (holder?.kind !== 'struct' && holder?.kind !== 'union') continue;
    for (const { name, type, offset } of holder.parts().members) {
      const field = { offset: pending[at].offset + offset, type };
      if (fits(name, type)) return field;
      pending.push(field);
    }
  }
  return null;
}

/** Follows a path of names. A step such as `a|b` takes either. */
export function fieldOf(type: Type, ...path: string[]): Field | null {
  return path.reduce<Field | null>(
    (outer, step) => outer && findField(outer, (name) => name !== null && step.split('|').includes(name)),
    { offset: 0, type },
  );
}

/** The offsets of some paths, each written with dots. Null if one is missing. */
export function offsetsOf(type: Type, ...paths: string[]): number[] | null {
  const offsets = paths.flatMap((path) => fieldOf(type, ...path.split('.'))?.offset ?? []);
  return offsets.length === paths.length ? offsets : null;
}

export function isDataPointer(type: Type): boolean {
  const bare = type.bare();
  return bare !== null && isPointer(bare) && bare.target()?.bare()?.kind !== 'function';
}

export const typeArgument = (type: Type, index: number): Type | null =>
  type.parts().typeArguments.at(index) ?? null;
