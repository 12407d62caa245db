// A recording describes its own types, in a tree of elements. Their fields differ between releases and profilers.
import { damaged, Reader } from './reader.ts';

/** How a value is written. A `constant` is the key of one in its type's pool. */
type Encoding = 'integer' | 'constant' | 'string' | 'fixed' | 'struct';

export interface Field {
  name: string;
  type: Type;
  encoding: Encoding;
  isArray: boolean;
}

export interface Type {
  id: number;
  name: string;
  fields: Field[];
  encoding: Encoding;
  /** Of a `fixed` one. */
  bytes: number;
  /** If it is nothing but integers and keys, how many. Else 0. */
  integers: number;
}

interface Element {
  name: string;
  attributes: Map<string, string>;
  children: Element[];
}

const FIXED_BYTES = new Map(Object.entries({ boolean: 1, byte: 1, float: 4, double: 8 }));
const MAX_DEPTH = 16;

/** Most of the tree is labels and descriptions. */
const UNREAD_ELEMENTS = ['annotation', 'setting'];

/** `reader` is past its name. */
function skipElement(reader: Reader): void {
  reader.skipIntegers(2 * reader.count());
  for (let left = reader.count(); left > 0; left += reader.count() - 1) {
    reader.skipIntegers(1);
    reader.skipIntegers(2 * reader.count());
  }
}

function readElement(reader: Reader, name: string, text: () => string, depth: number): Element {
  if (depth > MAX_DEPTH) throw damaged('its description of types is nested too deeply');
  const element: Element = { name, attributes: new Map(), children: [] };
  for (let left = reader.count(); left > 0; left--) element.attributes.set(text(), text());
  for (let left = reader.count(); left > 0; left--) {
    const child = text();
    if (UNREAD_ELEMENTS.includes(child)) skipElement(reader);
    else element.children.push(readElement(reader, child, text, depth + 1));
  }
  return element;
}

function readTree(reader: Reader): Element {
  const starts = new Int32Array(reader.count());
  for (let index = 0; index < starts.length; index++) {
    starts[index] = reader.at;
    reader.skipString();
  }
  const strings = new Array<string | undefined>(starts.length);
  const text = (): string => {
    const index = reader.integer();
    return index < starts.length ? (strings[index] ??= new Reader(reader.bytes, starts[index]).string()) : '';
  };
  return readElement(reader, text(), text, 0);
}

function typeOf({ attributes, children }: Element): Type {
  // Java 9 and 10 put this before the names of events.
  const name = attributes.get('name')?.replace(/^com\.oracle\./, '') ?? '';
  const bytes = FIXED_BYTES.get(name) ?? 0;
  const plain = name === 'java.lang.String' ? 'string' : bytes > 0 ? 'fixed' : 'integer';
  const encoding = children.length > 0 || (plain === 'integer' && name.includes('.')) ? 'struct' : plain;
  return { id: Number(attributes.get('id')), name, fields: [], encoding, bytes, integers: 0 };
}

/** By id. `reader` is past the record’s times and id. */
export function readTypes(reader: Reader): Map<number, Type> {
  const classes = readTree(reader).children.find(({ name }) => name === 'metadata')?.children ?? [];
  const described = classes.map((element) => ({ type: typeOf(element), fields: element.children }));
  const types = new Map(described.map(({ type }) => [type.id, type]));
  for (const { type, fields } of described) {
    type.fields = fields.map(({ attributes }): Field => {
      const own = types.get(Number(attributes.get('class')));
      if (!own) throw damaged('a field is of a type that it does not describe');
      return {
        name: attributes.get('name') ?? '',
        type: own,
        encoding: attributes.get('constantPool') === 'true' ? 'constant' : own.encoding,
        isArray: attributes.get('dimension') === '1',
      };
    });
    if (
      type.fields.every(
        ({ encoding, isArray }) => !isArray && (encoding === 'integer' || encoding === 'constant'),
      )
    )
      type.integers = type.fields.length;
  }
  return types;
}

/** Passes over one value of a type, as its pool has it. */
export function skipValue(reader: Reader, type: Type, depth = 0): void {
  if (type.integers > 0) reader.skipIntegers(type.integers);
  else if (type.encoding === 'integer') reader.skipIntegers(1);
  else if (type.encoding === 'string') reader.skipString();
  else if (type.encoding === 'fixed') reader.at += type.bytes;
  else if (depth > MAX_DEPTH || (depth > 0 && type.fields.length === 0))
    throw damaged('a type is empty or contains itself');
  else for (const field of type.fields) skipField(reader, field, depth + 1);
  if (reader.at > reader.end) throw damaged('a value runs past the end of its record');
}

export function skipField(reader: Reader, { type, encoding, isArray }: Field, depth = 1): void {
  const count = isArray ? reader.count() : 1;
  if (encoding === 'constant') reader.skipIntegers(count);
  else if (type.integers > 0) reader.skipIntegers(count * type.integers);
  else for (let left = count; left > 0; left--) skipValue(reader, type, depth);
}

/** Reads the named numbers and keys of a type's values into `values`, in that order. One that the type lacks is 0. */
export class FieldReader {
  readonly values: (number | string)[];
  private readonly fields: Field[];
  private readonly slots: number[];

  constructor({ fields }: Type, names: string[]) {
    this.values = names.map(() => 0);
    this.fields = fields;
    this.slots = fields.map(({ name, isArray, encoding }) =>
      isArray || encoding === 'string' || encoding === 'struct' ? -1 : names.indexOf(name),
    );
  }

  read(reader: Reader): void {
    const { fields, slots, values } = this;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index];
      const slot = slots[index];
      if (slot < 0) skipField(reader, field);
      else if (field.encoding === 'constant') values[slot] = reader.key();
      else if (field.encoding === 'integer') values[slot] = reader.integer();
      else values[slot] = reader.bytes[(reader.at += field.type.bytes) - 1] | 0;
    }
  }
}

export const typeOfField = ({ fields }: Type, name: string): Type | undefined =>
  fields.find((field) => field.name === name)?.type;

export const typeNamed = (types: Map<number, Type>, name: string): Type | undefined =>
  types.values().find((type) => type.name === name);
