// The entries of a `dict`, and of an instance that shares its keys with others of its class.
import type { Memory } from '../../target/memory.ts';
import { WORD } from '../../unwind/shadow/list.ts';
import type { ObjectLayout } from './object-layouts.ts';
import { nameAt } from './strings.ts';

export interface Reader {
  memory: Memory;
  layout: ObjectLayout;
}

const KEYS = { references: 0, shape: 8, usable: 16, count: 24, index: 32 };
const MAX_LOG_BYTES = 36;
/** From 3.13, values start with their capacity and three more bytes. */
export const VALUES = { capacity: 0, isEmbedded: 2, isValid: 3, first: 8 };

/** An entry whose value is 0 is deleted or was never set. A split table has the order of its class's keys. */
export class Entries {
  /** Its `PyDictKeysObject`. */
  readonly keys: number;
  /** Its `PyDictValues` if it is split, or else 0. */
  readonly values: number;
  readonly count: number;
  /** Its keys are all strings. */
  readonly hasNames: boolean;
  private readonly memory: Memory;
  private readonly firstKey: number;
  private readonly keyStep: number;
  private readonly firstValue: number;
  private readonly valueStep: number;

  constructor({ memory, layout }: Reader, keys: number, values: number) {
    const shape = memory.u32(keys + KEYS.shape);
    const logIndexBytes = Math.min(MAX_LOG_BYTES, (shape >> 8) & 0xff);
    const hasHeader = values !== 0 && layout.minor >= 13;
    this.memory = memory;
    this.keys = keys;
    this.values = values;
    this.hasNames = (shape & 0xff0000) !== 0;
    this.keyStep = this.hasNames ? 2 * WORD : 3 * WORD;
    this.firstKey = keys + KEYS.index + powerOfTwo(logIndexBytes) + (this.hasNames ? 0 : WORD);
    this.firstValue = values === 0 ? this.firstKey + WORD : values + (hasHeader ? VALUES.first : 0);
    this.valueStep = values === 0 ? this.keyStep : WORD;
    const count = fitting(memory, this.firstKey, memory.word(keys + KEYS.count), this.keyStep);
    this.count = hasHeader ? Math.min(count, memory.u8(values + VALUES.capacity)) : count;
  }

  key(index: number): number {
    return this.memory.word(this.firstKey + index * this.keyStep);
  }

  value(index: number): number {
    return this.memory.word(this.firstValue + index * this.valueStep);
  }

  /** Other dictionaries or a class have its table of keys too. */
  sharesKeys(): boolean {
    return this.memory.word(this.keys + KEYS.references) !== 1;
  }

  /** Of the table of keys. */
  keyBytes(): number {
    const { memory, keys } = this;
    const capacity = Math.floor((2 * powerOfTwo(memory.u8(keys + KEYS.shape))) / 3);
    return this.firstKey - (this.hasNames ? 0 : WORD) - keys + capacity * this.keyStep;
  }

  /** How many values a split table has room for. */
  capacity(): number {
    return this.memory.u8(this.keys + KEYS.usable) + this.memory.u8(this.keys + KEYS.count);
  }
}

const powerOfTwo = (log: number): number => (log < 31 ? 1 << log : 2 ** log);

/** Up to so many items cost little, and what the dump lacks reads as zeros. */
const FEW = 64;

/** A stated count of items, or 0 if the dump does not have so many. */
export const fitting = (memory: Memory, start: number, count: number, step: number): number =>
  count <= FEW || memory.has(start, (count - 1) * step) ? count : 0;

export function entriesOf(reader: Reader, dict: number): Entries {
  const { memory, layout } = reader;
  return new Entries(reader, memory.word(dict + layout.dict.keys), memory.word(dict + layout.dict.values));
}

/** The value under a key that is a string, or 0. It goes through all entries. */
export function valueNamed({ memory, layout }: Reader, entries: Entries, name: string): number {
  for (let index = 0; index < entries.count; index++) {
    const key = entries.key(index);
    if (memory.word(key + layout.header) === name.length && nameAt(memory, layout, key) === name)
      return entries.value(index);
  }
  return 0;
}
