// Which words of a type's instances may point at objects, besides the items that its kind has.
import { fieldLabel } from '../../../models/heap.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import { attribute } from '../attributes.ts';
import { FUTURE_TYPE, futureWords, TASK_TYPE } from '../futures.ts';
import type { Objects } from '../objects.ts';
import { inherits, type Kind, type PyType } from '../types.ts';
import type { Labels } from './labels.ts';

export interface Fields {
  offsets: number[];
  labels: number[];
  /** Of a tuple written in C, such as `os.stat_result`: all its items, though its length leaves some out. */
  itemCount: number;
  isOrdered: boolean;
}

/** Whose own fields are read by their kind. Only what a subclass adds is searched. */
const READ_BY_KIND: Kind[] = ['str', 'int', 'float', 'bytes', 'tuple', 'list', 'dict', 'set', 'deque'];

/** By word after the header: names that `tp_members` lacks. Null for a word that is no counted reference. */
const WORDS: Record<string, (string | null | undefined)[] | undefined> = {
  cell: ['cell_contents'],
  function: [
    '__globals__',
    '__builtins__',
    '__name__',
    '__qualname__',
    '__code__',
    '__defaults__',
    '__kwdefaults__',
  ],
  builtin_function_or_method: [null, '__self__'],
  frame: ['f_back', null, 'f_trace'],
  traceback: ['tb_next'],
  BaseException: [undefined, 'args', '__notes__', '__traceback__', '__context__', '__cause__'],
  bytearray: [null, null, null, null],
  'weakref.ReferenceType': [null, '__callback__', null, null, null, null],
  'weakref.ProxyType': [null, '__callback__', null, null, null, null],
  'weakref.CallableProxyType': [null, '__callback__', null, null, null, null],
  'collections.OrderedDict': Array<null>(9).fill(null),
  'functools._lru_list_elem': [null, null, null, '<key>', '<value>'],
  // It starts with a whole link of its list.
  'functools._lru_cache_wrapper': [null, null, null, null, null, null, null, '<cache>'],
  'numpy.ndarray': [null, null, null, null, 'base', 'dtype'],
};

/** From the end of the header. The last field of a frame object or a generator is a frame. */
function searchedRange({ layout }: Objects, type: PyType): [number, number] {
  let base = type;
  while (base.base?.kind === type.kind) base = base.base;
  if (type.kind === 'frame') return [layout.header, layout.frameObject.ownFrame];
  if (type.kind === 'generator') return [layout.header, layout.generator.state - WORD];
  if (type.kind === 'code') return [layout.codeObject.constants, layout.lineTable + WORD];
  if (!READ_BY_KIND.includes(type.kind)) return [layout.header, type.basicSize];
  return [base.basicSize, type.itemSize === 0 ? type.basicSize : 0];
}

export function fieldsOf(objects: Objects, type: PyType, labels: Labels): Fields {
  const { header } = objects.layout;
  const words: (string | null | undefined)[] = [];
  for (let one: PyType | null = type; one; one = one.base)
    if (Object.hasOwn(WORDS, one.fullName)) Object.assign(words, WORDS[one.fullName]);
  if (inherits(type, FUTURE_TYPE))
    Object.assign(words, futureWords(objects.layout, inherits(type, TASK_TYPE)));
  const fields: Fields = {
    offsets: [],
    labels: [],
    itemCount:
      type.base?.fullName === 'tuple'
        ? Number(objects.integer(attribute(objects, type.address, 'n_fields')))
        : 0,
    isOrdered: inherits(type, 'collections.OrderedDict'),
  };
  const [start, end] = searchedRange(objects, type);
  for (let offset = Math.ceil(start / WORD) * WORD; offset + WORD <= end; offset += WORD) {
    const index = (offset - header) / WORD;
    if (words[index] === null || offset === type.dictOffset || offset === type.weakListOffset) continue;
    const name = type.members.get(offset) ?? words[index];
    fields.offsets.push(offset);
    fields.labels.push(name ? labels.code(name) : fieldLabel(index));
  }
  return fields;
}
