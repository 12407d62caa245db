// Any object's type and count of references, and the values of strings, numbers and bytes.
import type { Memory } from '../../target/memory.ts';
import { WORD } from '../../unwind/shadow/list.ts';
import { fitting } from './dicts.ts';
import type { ObjectLayout } from './object-layouts.ts';
import { type Characters, charactersOf, textOf } from './strings.ts';
import { type Kind, type PyType, Types } from './types.ts';

export const IMMORTAL = 2 ** 31 - 1;
/** A free-threaded build counts the references of an object's own thread apart from the others. */
const SPLIT_COUNT = { local: 12, shared: 16, flagBits: 2 };
/** The high halves of a shared count to which the mark of deferred counting was added. */
const DEFERRED = [0x3fffffff, 0x40000000];
const DIGIT_BITS = 30n;
const MAX_DIGITS = 1000;

/** Objects are given by their addresses. A method for one kind trusts that it is given that kind. */
export class Objects {
  readonly memory: Memory;
  readonly layout: ObjectLayout;
  readonly types: Types;
  /** NumPy 1 lays out a `dtype` differently. It is known once the modules have been found. */
  hasOldNumpy = false;

  constructor(memory: Memory, layout: ObjectLayout) {
    this.memory = memory;
    this.layout = layout;
    this.types = new Types(memory, layout);
  }

  /** Null if it has no type, and so is no object. */
  typeOf(object: number): PyType | null {
    return this.types.at(this.memory.word(object + this.layout.header - WORD));
  }

  kindOf(object: number): Kind | null {
    return this.typeOf(object)?.kind ?? null;
  }

  /** For a word that may be anything: its type, if it points at an object that is not freed. */
  liveTypeOf(word: number): PyType | null {
    return word !== 0 && word % WORD === 0 && this.references(word) >= 0 ? this.typeOf(word) : null;
  }

  /** Negative if it is freed or no object. It can be 0 where a free-threaded build defers the counting. */
  references(object: number): number {
    const { memory } = this;
    if (!this.layout.isFreeThreaded) {
      // A freed block starts with 0 or an address. From 3.14 the top 16 bits are flags.
      const count = memory.i32(object);
      if (count === 0 || memory.u16(object + 4) !== 0) return -1;
      return count < 0 ? IMMORTAL : count;
    }
    const local = memory.i32(object + SPLIT_COUNT.local);
    if (local === -1) return IMMORTAL;
    const count = local + (memory.i32(object + SPLIT_COUNT.shared) >> SPLIT_COUNT.flagBits);
    const high = memory.i32(object + SPLIT_COUNT.shared + 4);
    if (high === 0 || high === -1) return count > 0 ? count : -1;
    return DEFERRED.includes(high) ? Math.max(0, count + 1) : -1;
  }

  /** As `len` gives it, of a string, bytes, a tuple, a list, a dictionary or a deque. */
  length(object: number): number {
    return this.memory.word(object + this.layout.header);
  }

  characters(string: number): Characters | null {
    return charactersOf(this.memory, this.layout, string);
  }

  /** The first `limit` characters. Null for what is no `str`. */
  text(object: number, limit = 4096): string | null {
    const characters = this.kindOf(object) === 'str' ? this.characters(object) : null;
    return characters && textOf(this.memory, characters, limit);
  }

  /** How many digits of 30 bits an `int` has. Negative if it is. */
  digits(int: number): number {
    const tag = this.memory.i32(int + this.layout.header);
    return this.layout.minor < 12 ? tag : (tag & 3) === 2 ? -(tag >>> 3) : tag >>> 3;
  }

  /** Null for what is no `int` or `bool`, or has thousands of digits. */
  integer(object: number): bigint | null {
    if (this.kindOf(object) !== 'int') return null;
    const [digits, first] = [this.digits(object), object + this.layout.header + WORD];
    if (Math.abs(digits) > MAX_DIGITS) return null;
    let value = 0n;
    for (let at = Math.abs(digits) - 1; at >= 0; at--)
      value = (value << DIGIT_BITS) | BigInt(this.memory.u32(first + 4 * at));
    return digits < 0 ? -value : value;
  }

  /** Null for what is no `float`. */
  float(object: number): number | null {
    const bytes =
      this.kindOf(object) === 'float' ? this.memory.bytes(object + this.layout.header, WORD) : null;
    return bytes?.length === WORD ? bytes.readDoubleLE() : null;
  }

  /** Where the contents are. Null for what is no `bytes` or `bytearray`. */
  bytes(object: number): { start: number; length: number } | null {
    const [{ memory, layout }, kind] = [this, this.kindOf(object)];
    if (kind !== 'bytes' && kind !== 'bytearray') return null;
    const start = kind === 'bytes' ? object + layout.bytesData : memory.word(object + layout.byteArray.start);
    return { start, length: fitting(memory, start, this.length(object), 1) };
  }
}
