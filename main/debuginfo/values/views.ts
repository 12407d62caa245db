// What a value is to a programmer: a string, a list, a map, a record or a pointer, whatever its library made of it.
import { type Container, fieldOf } from '../containers/container.ts';
import { containerOf } from '../containers/containers.ts';
import { languageOf } from '../dwarf/languages.ts';
import { isPointer, MAX_TYPE_DEPTH, type Type } from '../dwarf/type.ts';
import { activeAlternative, pointsToArray, tupleElements } from './cxx-views.ts';
import { entriesOf, type Entry, isSound } from './entries.ts';
import { isCharacter } from './scalars.ts';
import { UnknownValue } from './unknown-value.ts';
import type { Value, ValueMemory } from './value-memory.ts';

export interface Field {
  name: string;
  value: Value;
}

export type View =
  | { kind: 'scalar'; type: Type; bits: bigint; bitCount: number }
  /** Without a `length`, it ends at a zero, or after `limit` characters. */
  | { kind: 'text'; address: number; character: Type | null; length: number | null; limit: number }
  /** `target` is null where there is nothing to open. */
  | { kind: 'pointer'; address: bigint; target: Value | null }
  /** A reference, a smart pointer or a wrapper stands for what is in it. */
  | { kind: 'alias'; target: Value }
  | { kind: 'word'; text: string }
  /** `count` is null if only a walk can tell. */
  | { kind: 'list' | 'map'; count: number | null; entries(offset: number, limit: number): Entry[] }
  /** `label` is the name of a Rust variant, or `union`, of whose fields at most one is true. */
  | { kind: 'record'; label: string; fields: Field[] };

const VTABLE_POINTER = /^_vptr[.$]/;
/** They have one member that matters, and add nothing to it. */
const WRAPPER =
  /^(?:std::(?:__\w+::)?(?:array|atomic|__atomic_base|__cxx_atomic\w*|reference_wrapper|complex)|core::(?:\w+::)+(?:UnsafeCell|Cell|Atomic\w*|ManuallyDrop|NonNull|Unique|NonZero\w*|Pin|Wrapping|\w+Inner))(?:<|$)/;
const STRING_VIEW = /^std::(?:__\w+::)?basic_string_view</;

const isRust = (type: Type): boolean => languageOf(type.entry.unit) === 'rust';

function row(element: Type, address: number, count: number, stride: number, dimension = 0): View {
  const entries = (offset: number, limit: number): Entry[] =>
    Array.from({ length: Math.max(0, Math.min(limit, count - offset)) }, (_, at) => ({
      key: null,
      value: { type: element, address: address + (offset + at) * stride, dimension },
    }));
  return { kind: 'list', count, entries };
}

const text = (address: number, character: Type | null, length: number | null, limit = Infinity): View => ({
  kind: 'text',
  address,
  character,
  length,
  limit,
});

function pointerView(memory: ValueMemory, type: Type, { address }: Value): View {
  const [pointer, target] = [memory.bits(address, 8), type.target()];
  const isReadable = pointer < 2 ** 52 && memory.extent(Number(pointer)) > 0;
  if (!isReadable || !target?.bare() || target.bare()?.kind === 'function')
    return { kind: 'pointer', address: pointer, target: null };
  const value = { type: target, address: Number(pointer) };
  if (type.kind === 'reference' || /^&|^alloc::boxed::Box</.test(type.ownName ?? ''))
    return { kind: 'alias', target: value };
  return isCharacter(target) && !isRust(type)
    ? text(value.address, target, null)
    : { kind: 'pointer', address: pointer, target: value };
}

function arrayView(type: Type, { address, dimension = 0 }: Value): View {
  const [element, [count, ...inner]] = [type.target(), type.parts().bounds.slice(dimension)];
  const size = element?.size();
  if (!element || size == null) throw new UnknownValue('untyped');
  if (inner.length === 0 && isCharacter(element) && !isRust(type))
    return text(address, element, null, count || Infinity);
  // Its length is chosen at run time.
  if (count == null || inner.includes(null))
    return { kind: 'pointer', address: BigInt(address), target: { type: element, address } };
  const stride = inner.reduce<number>((product, bound) => product * (bound ?? 0), size);
  return inner.length > 0
    ? row(type, address, count, stride, dimension + 1)
    : row(element, address, count, size);
}

function containerView(memory: ValueMemory, container: Container, { type, address }: Value): View | null {
  const { kind, value, noun } = container;
  const count = container.length(memory, address);
  if (kind === 'optional' || kind === 'pointer') {
    if (count === 0)
      return {
        kind: 'word',
        text: kind === 'pointer' ? 'nullptr' : noun === 'optional' ? 'nullopt' : 'not set',
      };
    const target = entriesOf(memory, container, address, 0, 1).at(0)?.value;
    if (target && pointsToArray(type.resolved() ?? type))
      return { kind: 'pointer', address: BigInt(target.address), target };
    return target ? { kind: 'alias', target } : null;
  }
  if (!isSound(memory, container, address, count)) throw new UnknownValue('unsound');
  if (kind !== 'string')
    return {
      kind: kind === 'map' ? 'map' : 'list',
      count,
      entries: (offset, limit) => entriesOf(memory, container, address, offset, limit),
    };
  // Where the class is only declared, its characters have no type, and its first word points to them.
  const start = value
    ? entriesOf(memory, container, address, 0, 1).at(0)?.value.address
    : memory.word(address);
  return text(start ?? 0, value, count ?? 0);
}

/** Rust's `&str` and `&[T]`, and C++'s `string_view`. */
function sliceView(memory: ValueMemory, type: Type, { address }: Value): View | null {
  const [name, isView] = [type.ownName ?? '', STRING_VIEW.test(type.name() ?? '')];
  if (
    !isView &&
    !/^(?:&(?:mut )?|\*(?:const|mut) )(?:str$|\[|std::(?:path::Path|ffi::os_str::OsStr)$)/.test(name)
  )
    return null;
  const [data, length] = [
    fieldOf(type, 'data_ptr|_M_str|__data|__data_'),
    fieldOf(type, 'length|_M_len|__size|__size_'),
  ];
  const element = data?.type.resolved()?.target();
  if (!data || !length || !element) return null;
  const [start, count] = [
    memory.pointee(memory.bits(address + data.offset, 8)),
    memory.word(address + length.offset),
  ];
  const isText = isView || !name.includes('[');
  const size = isText && !isView ? 1 : (element.size() ?? 0);
  if (count * size > memory.extent(start)) throw new UnknownValue('missing');
  return isText ? text(start, isView ? element : null, count) : row(element, start, count, size);
}

/** The members of bases and of unnamed structures count as its own. */
function fieldsOf(type: Type, address: number, depth = 0): Field[] {
  return type.parts().members.flatMap(({ name, type: own, offset, bits }) => {
    const inner = name === null && depth < MAX_TYPE_DEPTH ? own.resolved() : null;
    if (inner && !containerOf(inner)) return fieldsOf(inner, address + offset, depth + 1);
    if (VTABLE_POINTER.test(name ?? '') || (name === null && !inner)) return [];
    const shown = name === null ? '(base)' : isRust(type) ? name.replace(/^__(?=\d+$)/, '') : name;
    return [{ name: shown, value: { type: own, address: address + offset, bits } }];
  });
}

function variantView(memory: ValueMemory, type: Type, { address }: Value): View | null {
  const { variants } = type.parts();
  if (!variants) return null;
  const { tag, cases } = variants;
  const stated = tag && memory.bits(address + tag.offset, Math.min(8, tag.type.size() ?? 0));
  const found = cases.find(({ value }) => value === stated) ?? cases.find(({ value }) => value === null);
  const inner = found?.member.type.resolved();
  if (!found || !inner) throw new UnknownValue('unsound');
  // The variants of a coroutine have numbers for names, and their types say more.
  return {
    kind: 'record',
    label: inner.ownName ?? '',
    fields: fieldsOf(inner, address + found.member.offset),
  };
}

function recordView(memory: ValueMemory, type: Type, { address }: Value): View {
  const [elements, alternative] = [tupleElements(type, address), activeAlternative(memory, type, address)];
  if (alternative) return { kind: 'alias', target: alternative };
  if (elements)
    return { kind: 'record', label: '', fields: elements.map((value, at) => ({ name: String(at), value })) };
  const fields = fieldsOf(type, address);
  const filled = fields.filter(({ value }) => value.type.size() !== 0);
  return filled.length === 1 && WRAPPER.test(type.name() ?? '')
    ? { kind: 'alias', target: filled[0].value }
    : { kind: 'record', label: type.kind === 'union' ? 'union' : '', fields };
}

function scalarView(memory: ValueMemory, type: Type, size: number, { address, bits }: Value): View {
  const bitCount = bits?.count ?? 8 * size;
  if (!(bitCount <= 256)) throw new UnknownValue('damaged');
  const all = memory.bits(address, Math.ceil(((bits?.start ?? 0) + bitCount) / 8));
  return { kind: 'scalar', type, bits: BigInt.asUintN(bitCount, all >> BigInt(bits?.start ?? 0)), bitCount };
}

/** Throws an `UnknownValue` if nothing of it can be shown. */
export function viewOf(memory: ValueMemory, value: Value): View {
  const type = value.type.resolved();
  if (type?.kind === 'array') return arrayView(type, value);
  const size = type?.size() ?? (type?.kind === 'other' ? 8 : null);
  if (!type || size === null) throw new UnknownValue('untyped');
  const absence = memory.absence(value.address, size);
  if (absence) throw absence;
  if (isPointer(type)) return pointerView(memory, type, value);
  if (type.kind !== 'struct' && type.kind !== 'union')
    return size === 0 ? { kind: 'word', text: '()' } : scalarView(memory, type, size, value);
  const container = containerOf(type);
  return (
    (container && containerView(memory, container, value)) ??
    sliceView(memory, type, value) ??
    variantView(memory, type, value) ??
    recordView(memory, type, value)
  );
}
