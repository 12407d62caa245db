// The attributes of an instance, a class or a module.
import { WORD } from '../../unwind/shadow/list.ts';
import { Entries, entriesOf, valueNamed, VALUES } from './dicts.ts';
import type { Objects } from './objects.ts';
import { FLAG, type PyType } from './types.ts';

/** In 3.11, where an instance without a dictionary points at its values. */
const VALUES_POINTER = -32;

/** Its `__dict__`, or 0 if none has been made. */
export function dictOf(objects: Objects, object: number, type: PyType): number {
  const { memory, layout } = objects;
  if (type.flags & FLAG.managedDict) {
    const word = memory.word(object + layout.managedDict);
    return word & 1 ? 0 : word;
  }
  if (type.dictOffset >= 0) return type.dictOffset === 0 ? 0 : memory.word(object + type.dictOffset);
  // In 3.11 it follows the items of a tuple, an integer or bytes.
  const end = type.basicSize + Math.abs(memory.i32(object + layout.header)) * type.itemSize;
  return memory.word(object + Math.ceil(end / WORD) * WORD + type.dictOffset);
}

/** The values that it has without a dictionary, under the keys of its class. */
export function ownValuesOf(objects: Objects, object: number, type: PyType): Entries | null {
  const { memory, layout } = objects;
  if (!(type.flags & FLAG.managedDict)) return null;
  let values: number;
  if (layout.minor >= 13) {
    const isInline = type.flags & FLAG.inlineValues && memory.u8(object + type.basicSize + VALUES.isValid);
    values = isInline ? object + type.basicSize : 0;
  } else if (layout.minor === 12) {
    const word = memory.word(object + layout.managedDict);
    values = word & 1 ? word + 1 : 0;
  } else values = memory.word(object + VALUES_POINTER);
  return values === 0
    ? null
    : new Entries(objects, memory.word(type.address + layout.type.sharedKeys), values);
}

function entriesIn(objects: Objects, object: number, type: PyType): Entries | null {
  const dict = dictOf(objects, object, type);
  return (
    ownValuesOf(objects, object, type) ?? (objects.kindOf(dict) === 'dict' ? entriesOf(objects, dict) : null)
  );
}

/** The name and value of each that it has itself: slots and C members, then those of its dictionary. */
export function* attributesOf(objects: Objects, object: number): Generator<[string, number]> {
  const type = objects.typeOf(object);
  if (!type) return;
  for (const [offset, name] of type.members) {
    const value = objects.memory.word(object + offset);
    if (value !== 0 && offset !== type.dictOffset && offset !== type.weakListOffset) yield [name, value];
  }
  const entries = entriesIn(objects, object, type);
  for (let index = 0; entries && index < entries.count; index++) {
    const name = entries.value(index) === 0 ? null : objects.text(entries.key(index));
    if (name !== null) yield [name, entries.value(index)];
  }
}

/** 0 if it has none of that name. Its class is not asked. */
export function attribute(objects: Objects, object: number, name: string): number {
  const type = objects.typeOf(object);
  if (!type) return 0;
  for (const [offset, member] of type.members)
    if (member === name) return objects.memory.word(object + offset);
  const entries = entriesIn(objects, object, type);
  return entries ? valueNamed(objects, entries, name) : 0;
}
