// Type objects: what each is called, and how its instances are laid out.
import type { Memory } from '../../target/memory.ts';
import { WORD } from '../../unwind/shadow/list.ts';
import { entriesOf, valueNamed } from './dicts.ts';
import type { ObjectLayout } from './object-layouts.ts';
import { nameAt } from './strings.ts';

export const FLAG = {
  inlineValues: 1 << 2,
  managedWeakList: 1 << 3,
  managedDict: 1 << 4,
  heapType: 1 << 9,
  ready: 1 << 12,
  collected: 1 << 14,
  isMetatype: 1 << 31,
};

/** By `tp_name`: the types written in C whose insides are read. A subclass has the kind of its base. */
const KINDS = {
  str: 'str', int: 'int', float: 'float', bytes: 'bytes', bytearray: 'bytearray',
  tuple: 'tuple', list: 'list', dict: 'dict', frozendict: 'dict', set: 'set', frozenset: 'set',
  'collections.deque': 'deque', type: 'type', module: 'module', function: 'function', code: 'code', cell: 'cell',
  frame: 'frame', generator: 'generator', coroutine: 'generator', async_generator: 'generator',
  'weakref.ReferenceType': 'weakref', 'weakref.ProxyType': 'weakref', 'weakref.CallableProxyType': 'weakref',
  'numpy.ndarray': 'ndarray',
} as const; // prettier-ignore

export type Kind = (typeof KINDS)[keyof typeof KINDS] | 'other';

const MEMBER = { bytes: 40, kind: 8, offset: 16 };
/** `T_OBJECT` and `T_OBJECT_EX`. */
const OBJECT_MEMBERS = [6, 16];
const MAX_MEMBERS = 4096;
const MAX_BASES = 200;
const MAX_BASIC_SIZE = 2 ** 20;
const LOWEST_ADDRESS = 2 ** 16;

export interface PyType {
  address: number;
  /** Types are numbered from 0 as they are met. */
  number: number;
  /** `Order`, or `Outer.Inner`. */
  name: string;
  /** `builtins` for Python's own. */
  module: string;
  /** `shop.Order`, but `dict`. */
  fullName: string;
  kind: Kind;
  base: PyType | null;
  flags: number;
  basicSize: number;
  itemSize: number;
  /** The bytes in front of an instance. */
  prefix: number;
  dictOffset: number;
  weakListOffset: number;
  /** By offset: the names of its slots and of the C fields that hold objects, with those of its bases. */
  members: Map<number, string>;
}

/** Whether it, or one of its bases, has this full name. */
export function inherits(type: PyType | null, fullName: string): boolean {
  while (type && type.fullName !== fullName) type = type.base;
  return type !== null;
}

export class Types {
  readonly memory: Memory;
  readonly layout: ObjectLayout;
  private readonly known = new Map<number, PyType>();
  /** A direct-mapped table in front of `known`. */
  private readonly recent = new Array<PyType | null>(1024).fill(null);

  constructor(memory: Memory, layout: ObjectLayout) {
    this.memory = memory;
    this.layout = layout;
  }

  /** Null if no type is there. */
  at(address: number): PyType | null {
    const slot = (address >>> 4) & 1023;
    const recent = this.recent[slot];
    if (recent !== null && recent.address === address) return recent;
    const type = this.known.get(address) ?? this.readWithBases(address);
    if (type) this.recent[slot] = type;
    return type;
  }

  private isType(address: number): boolean {
    const { memory, layout } = this;
    if (address < LOWEST_ADDRESS || address % WORD !== 0 || !memory.has(address, layout.type.subclasses))
      return false;
    const typeOf = (object: number): number => memory.word(object + layout.header - WORD);
    const isMetatype = (type: number): boolean =>
      (memory.u32(type + layout.type.flags) & FLAG.isMetatype) !== 0;
    // A metaclass can have a metaclass, but that ends at `type`, which is its own.
    const top = typeOf(typeOf(typeOf(typeOf(address))));
    const basicSize = memory.word(address + layout.type.basicSize);
    return (
      typeOf(top) === top &&
      isMetatype(top) &&
      isMetatype(typeOf(address)) &&
      (memory.u32(address + layout.type.flags) & FLAG.ready) !== 0 &&
      basicSize >= layout.header &&
      basicSize < MAX_BASIC_SIZE
    );
  }

  private readWithBases(address: number): PyType | null {
    const unread: number[] = [];
    let next = address;
    for (; !this.known.has(next) && this.isType(next); next = this.memory.word(next + this.layout.type.base))
      if (unread.push(next) > MAX_BASES) return null;
    return unread.reduceRight<PyType | null>(
      (base, one) => this.read(one, base),
      this.known.get(next) ?? null,
    );
  }

  private read(address: number, base: PyType | null): PyType {
    const { memory, layout } = this;
    const fields = layout.type;
    const flags = memory.i32(address + fields.flags);
    const cName = memory.cString(memory.word(address + fields.name));
    const { module, name } = this.namesOf(address, flags, cName);
    const fullName = module === 'builtins' ? name : `${module}.${name}`;
    // A class of the program's can be called `list` too.
    const ownKind =
      fullName === cName && Object.hasOwn(KINDS, cName) ? KINDS[cName as keyof typeof KINDS] : null;
    const isManaged = (flags & (FLAG.managedDict | FLAG.managedWeakList)) !== 0;
    const type: PyType = {
      address,
      number: this.known.size,
      name,
      module,
      fullName,
      kind: ownKind ?? base?.kind ?? 'other',
      base,
      flags,
      basicSize: memory.u32(address + fields.basicSize),
      itemSize: memory.u16(address + fields.itemSize),
      prefix: (flags & FLAG.collected ? layout.gcLink : 0) + (isManaged ? 2 * WORD : 0),
      dictOffset: flags & FLAG.managedDict ? 0 : memory.i32(address + fields.dictOffset),
      weakListOffset: memory.i32(address + fields.weakList),
      members: this.membersOf(address, base),
    };
    this.known.set(address, type);
    return type;
  }

  private namesOf(address: number, flags: number, cName: string): { module: string; name: string } {
    const { memory, layout } = this;
    const dot = cName.lastIndexOf('.');
    // The name of a static type is in its module's file.
    const stated = {
      module: dot < 0 ? 'builtins' : cName.slice(0, dot),
      name: cName.slice(dot + 1) || '(unnamed C type)',
    };
    if (!(flags & FLAG.heapType)) return stated;
    const entries = entriesOf(this, memory.word(address + layout.type.dict));
    const module = valueNamed(this, entries, '__module__');
    const isText =
      memory.cString(memory.word(memory.word(module + layout.header - WORD) + layout.type.name)) === 'str';
    return {
      module: (isText ? nameAt(memory, layout, module) : null) ?? stated.module,
      name: nameAt(memory, layout, memory.word(address + layout.type.qualifiedName)) ?? stated.name,
    };
  }

  private membersOf(address: number, base: PyType | null): Map<number, string> {
    const { memory, layout } = this;
    const members = new Map(base?.members);
    const basicSize = memory.u32(address + layout.type.basicSize);
    let member = memory.word(address + layout.type.members);
    for (let left = MAX_MEMBERS; left > 0 && memory.word(member) !== 0; left--, member += MEMBER.bytes) {
      const offset = memory.word(member + MEMBER.offset);
      const isInside = offset >= layout.header && offset < basicSize && offset % WORD === 0;
      if (!isInside || !OBJECT_MEMBERS.includes(memory.u32(member + MEMBER.kind))) continue;
      const name = memory.cString(memory.word(member));
      if (name && !members.has(offset)) members.set(offset, name);
    }
    return members;
  }
}
