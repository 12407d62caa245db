// The pools of a chunk: threads, stacks, methods and names, which events give by key. Each is read when it is asked for.
import { type Field, skipField, skipValue, type Type } from './metadata.ts';
import { damaged, type Key, Reader } from './reader.ts';

/** A constant can name another, as a class does its symbol and that its string. */
const MAX_STEPS = 4;

/** A value of a type, where it is written. */
export interface Constant {
  type: Type;
  at: number;
}

export class Constants {
  private readonly bytes: Buffer;
  private readonly types: Map<number, Type>;
  /** Where each key's value is. */
  private readonly pools = new Map<Type, Map<Key, number>>();

  constructor(bytes: Buffer, types: Map<number, Type>) {
    this.bytes = bytes;
    this.types = types;
  }

  /** `reader` is on a checkpoint's fields. */
  add(reader: Reader): void {
    reader.skipIntegers(3);
    reader.at++;
    for (let pools = reader.count(); pools > 0; pools--) {
      const type = this.types.get(reader.integer());
      if (!type) throw damaged('it has constants of a type that it does not describe');
      const pool = this.pools.get(type) ?? new Map<Key, number>();
      this.pools.set(type, pool);
      for (let left = reader.count(); left > 0; left--) {
        const key = reader.key();
        const { at } = reader;
        skipValue(reader, type);
        if (!pool.has(key)) pool.set(key, at);
      }
    }
  }

  get(type: Type | undefined, key: Key): Constant | undefined {
    const at = type && this.pools.get(type)?.get(key);
    return type && at !== undefined ? { type, at } : undefined;
  }

  keys(type: Type | undefined): Key[] {
    return (type && this.pools.get(type)?.keys().toArray()) ?? [];
  }

  /** Those of a type whose text fits. */
  keysOf(type: Type | undefined, fits: (text: string) => boolean): Set<Key> {
    return new Set(this.keys(type).filter((key) => fits(this.text(this.get(type, key)))));
  }

  /** A reader on one of its fields. */
  field(constant: Constant | undefined, name: string): { reader: Reader; field: Field } | undefined {
    if (!constant) return undefined;
    const reader = new Reader(this.bytes, constant.at);
    for (const field of constant.type.fields) {
      if (field.name === name) return { reader, field };
      skipField(reader, field);
    }
    return undefined;
  }

  /** The constant that a field names. */
  child(constant: Constant | undefined, name: string): Constant | undefined {
    const found = this.field(constant, name);
    if (!found) return undefined;
    const { field, reader } = found;
    if (field.isArray) return undefined;
    return field.encoding === 'constant'
      ? this.get(field.type, reader.key())
      : { type: field.type, at: reader.at };
  }

  /** Of an integer or a boolean. 0 if it is missing. */
  number(constant: Constant | undefined, name: string): number {
    const found = this.field(constant, name);
    if (found?.field.encoding === 'integer') return found.reader.integer();
    return found?.field.encoding === 'fixed' ? this.bytes[found.reader.at] : 0;
  }

  /** Of a string, or of what only wraps one. Empty if it is missing. */
  text(constant: Constant | undefined, steps = 0): string {
    if (!constant || steps > MAX_STEPS) return '';
    const { type, at } = constant;
    if (type.encoding === 'string')
      return new Reader(this.bytes, at).string((key) => this.text(this.get(type, key), steps + 1));
    return type.fields.length === 1 ? this.text(this.child(constant, type.fields[0].name), steps + 1) : '';
  }

  textOf(constant: Constant | undefined, name: string): string {
    return this.text(this.child(constant, name));
  }
}
