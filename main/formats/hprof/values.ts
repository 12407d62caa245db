// Reads single values of objects: from the first pass for threads, from the stored heap for the inspector.
import { elementLabel } from '../../models/heap.ts';
import type { Slot } from './classes.ts';
import { NO_OBJECT } from './id-index.ts';
import {
  BOOLEAN,
  BYTE,
  bytesOfType,
  CHAR,
  DOUBLE,
  EMPTIED_ARRAY,
  FLOAT,
  INSTANCE,
  INT,
  ObjectRecord,
  REFERENCE,
  SHORT,
} from './sub-records.ts';
import type { DumpWindow } from './window.ts';

/** For random access, where reading ahead would be wasted. */
export const SMALL_WINDOW_BYTES = 4096;
const UTF16_CODER = 1;

export interface ObjectSource {
  window: DumpWindow;
  /** Of its record; 0 if it has none. */
  positionOf(object: number): number;
  slotsOf(instance: number): Slot[];
  /** The object that a reference leads to, given its label and its file offset. */
  follow(object: number, label: number, offset: number): number;
}

export interface Elements {
  type: number;
  length: number;
  /** In the file; null if the dump has left them out. */
  offset: number | null;
}

/** Where a string's characters are. */
export interface Characters {
  offset: number;
  length: number;
  encoding: 'latin1' | 'utf-16le' | 'utf-16be';
}

export type Primitive = boolean | number | bigint;

/** The shortest decimal that is still that float, as Java prints it. */
function floatText(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

export class Values {
  private readonly source: ObjectSource;
  private readonly record = new ObjectRecord();

  constructor(source: ObjectSource) {
    this.source = source;
  }

  /** With offsets in the file. None unless it is an instance. */
  fields(object: number): Slot[] {
    const start = this.bodyOf(object);
    if (start === null || this.record.tag !== INSTANCE) return [];
    const { length } = this.record;
    return this.source
      .slotsOf(object)
      .filter(({ offset, type }) => offset + bytesOfType(type, this.source.window.idSize) <= length)
      .map((slot) => ({ ...slot, offset: start + slot.offset }));
  }

  /** Null unless it is an array. */
  elements(object: number): Elements | null {
    const start = this.bodyOf(object);
    const { tag, type, length } = this.record;
    return start === null || tag === INSTANCE
      ? null
      : { type, length, offset: tag === EMPTIED_ARRAY ? null : start };
  }

  primitive(type: number, offset: number): Primitive {
    const at = this.source.window.load(offset, 8);
    const { view } = this.source.window;
    switch (type) {
      case BOOLEAN:
        return view.getUint8(at) !== 0;
      case CHAR:
        return view.getUint16(at);
      case FLOAT:
        return view.getFloat32(at);
      case DOUBLE:
        return view.getFloat64(at);
      case BYTE:
        return view.getInt8(at);
      case SHORT:
        return view.getInt16(at);
      case INT:
        return view.getInt32(at);
      default:
        return view.getBigInt64(at);
    }
  }

  primitiveText(type: number, offset: number): string {
    const value = this.primitive(type, offset);
    if (type === CHAR) return `'${JSON.stringify(String.fromCharCode(Number(value))).slice(1, -1)}'`;
    return type === FLOAT ? floatText(Number(value)) : String(value);
  }

  /** Of fields with one name this takes the superclass's, which is the library's. */
  field(object: number, name: string): Slot | undefined {
    if (this.bodyOf(object) === null || this.record.tag !== INSTANCE) return undefined;
    return this.fieldAt(
      object,
      this.source.slotsOf(object).findLast((slot) => slot.name === name),
    );
  }

  /** One of an instance's slots, with its offset in the file. */
  fieldAt(object: number, slot: Slot | undefined): Slot | undefined {
    const start = this.bodyOf(object);
    if (!slot || start === null || this.record.tag !== INSTANCE) return undefined;
    const fits = slot.offset + bytesOfType(slot.type, this.source.window.idSize) <= this.record.length;
    return fits ? { ...slot, offset: start + slot.offset } : undefined;
  }

  number(object: number, name: string): number | null {
    const field = this.field(object, name);
    return !field || field.type === REFERENCE ? null : Number(this.primitive(field.type, field.offset));
  }

  reference(object: number, name: string): number {
    const field = this.field(object, name);
    return field?.type === REFERENCE ? this.source.follow(object, field.label, field.offset) : NO_OBJECT;
  }

  isNull(object: number, name: string): boolean {
    const field = this.field(object, name);
    return field?.type === REFERENCE && this.source.window.idAt(field.offset) === 0;
  }

  /** The objects in an array. */
  references(array: number): number[] {
    const { type, length = 0, offset = null } = this.elements(array) ?? {};
    if (type !== REFERENCE || offset === null) return [];
    const { idSize } = this.source.window;
    return Array.from({ length }, (_, index) =>
      this.source.follow(array, elementLabel(index), offset + index * idSize),
    ).filter((object) => object !== NO_OBJECT);
  }

  /** Of a `String`, a `StringBuilder` or a `char[]`. Null if they are not in the dump. */
  characters(object: number): Characters | null {
    const array = this.elements(object) ?? this.elements(this.reference(object, 'value'));
    if (!array || array.offset === null || (array.type !== BYTE && array.type !== CHAR)) return null;
    const isWide = array.type === BYTE && this.number(object, 'coder') === UTF16_CODER;
    const encoding = array.type === CHAR ? 'utf-16be' : isWide ? 'utf-16le' : 'latin1';
    const capacity = isWide ? array.length >>> 1 : array.length;
    // Until Java 7 a string could be part of a longer array. Android's `count` alone is no length.
    const isPart = this.field(object, 'offset') !== undefined;
    const isBuilder = this.field(object, 'count')?.declarer !== 'java.lang.String';
    const first = this.number(object, 'offset') ?? 0;
    const length = (isPart || isBuilder ? this.number(object, 'count') : null) ?? capacity;
    if (first < 0 || length < 0 || first + length > capacity) return null;
    return { offset: array.offset + first * bytesOfCharacter(encoding), length, encoding };
  }

  text({ offset, length, encoding }: Characters, maxLength: number): string {
    const bytes = Buffer.from(this.bytes(offset, Math.min(length, maxLength) * bytesOfCharacter(encoding)));
    if (encoding === 'latin1') return bytes.toString('latin1');
    return (encoding === 'utf-16be' ? bytes.swap16() : bytes).toString('utf16le');
  }

  /** Valid until the next read. */
  bytes(offset: number, length: number): Buffer {
    const at = this.source.window.load(offset, length);
    return this.source.window.bytes.subarray(at, at + length);
  }

  private bodyOf(object: number): number | null {
    const position = object === NO_OBJECT ? 0 : this.source.positionOf(object);
    const isThere = position !== 0 && this.record.read(this.source.window, position) > 0;
    return isThere ? position + this.record.headerBytes : null;
  }
}

const bytesOfCharacter = (encoding: Characters['encoding']): number => (encoding === 'latin1' ? 1 : 2);
