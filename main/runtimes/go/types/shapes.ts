// How a value lies in the heap, and which steps lead from it to other values.
import { memoize } from '../../../models/memoize.ts';
import type { DwarfTypes } from './dwarf-types.ts';
import { fieldOf, type GoField, type GoType } from './go-type.ts';
import { capturedBy } from './variables.ts';

/** Real structs nest a few deep and have far fewer pointers; a damaged one may contain itself. */
const MAX_PARTS = 2 ** 14;
/** An array this short, as in a map's group, has steps for each element. */
const MAX_UNROLLED = 8;
/** Fields of the standard library that are declared as `unsafe.Pointer`, with the elements that they point at. */
const UNSAFE_ARRAYS: Partial<Record<string, string>> = {
  'sync.Pool.local': 'sync.poolLocal',
  'sync.Pool.victim': 'sync.poolLocal',
};
const PLUMBING =
  /^(?:(?:noalg\.)?map\.(?:group|bucket)\[|\*?table<|bucket<|runtime\.mapextra$|\*runtime\.bmap$|sync\.(?:entry|readOnly)$|internal\/sync\.(?:entry|indirect)\[)/;

/**
 * - `value` points at one `shape`, and `slice` and `string` at some. `filling` points at as many as fit in the object.
 * - `inline` is an array of `count` within the value.
 * - `directory` is a Swiss map's: tables, or one group, which is `other`.
 * - `trie` is a node of a `sync.Map`: an entry, or an inner node, which is `other`.
 * - `buffer` is a channel's, and `waiter` a goroutine's record in one of its queues.
 */
export type StepKind =
  | 'value' | 'slice' | 'string' | 'filling' | 'inline' | 'any' | 'interface' | 'closure' | 'channel' | 'buffer'
  | 'waiter' | 'directory' | 'trie'; // prettier-ignore

export interface Step {
  kind: StepKind;
  offset: number;
  shape: Shape | null;
  other: Shape | null;
  count: number;
}

export type Form = 'value' | 'array' | 'buffer' | 'string' | 'packed' | 'map' | 'channel' | 'closure';

export interface Shape {
  /** From 1. */
  id: number;
  form: Form;
  name: string;
  /** Of the value, of an array's elements, or of a map's or channel's header. */
  type: GoType;
  size: number;
  isArray: boolean;
  /** A generic function knows only the layout of its type arguments, so any other name is better. */
  isGeneric: boolean;
  isPlumbing: boolean;
  /** Of a closure's function. */
  entry: number;
  /** Null until they are asked for. */
  steps: Step[] | null;
}

export const SYNC_MAP = 'sync.Map';
export const SYNC_MAP_ROOT = 'internal/sync.indirect[interface {},interface {}]';
/** A reference that is on the heap by itself, as in an interface or a variable that a closure shares. */
export const BOX_PREFIX = 'boxed ';
const BOXED_KINDS = ['string', 'slice', 'map', 'chan', 'func', 'any', 'interface', 'pointer'];
export const PACKED = 'packed values';
export const CLOSURE_PREFIX = 'function ';
const BYTE: GoType = { name: 'uint8', kind: 'uint', size: 1, element: () => null, fields: () => [] };

export const pointee = (field: GoField | undefined): GoType | null => field?.type.element() ?? null;
/** The struct that a map or a channel points at. */
export const headerOf = (type: GoType): GoType | null => type.element()?.element() ?? null;
export const tableOf = (header: GoType): GoType | null =>
  pointee(fieldOf(header, 'dirPtr'))?.element() ?? null;
export const groupOf = (table: GoType | null): GoType | null =>
  pointee(fieldOf(fieldOf(table, 'groups')?.type, 'data'));
/** What an `atomic.Pointer` points at. Null for any other type. */
export const atomicPointee = (type: GoType): GoType | null =>
  type.name.startsWith('sync/atomic.Pointer[') ? (pointee(type.fields().at(0))?.element() ?? null) : null;

export class Shapes {
  readonly types: DwarfTypes;
  /** By id. */
  readonly all: Shape[] = [];
  readonly string: Shape;
  /** Unrelated values in one slot. */
  readonly packed: Shape;
  private readonly known = new Map<GoType, Map<string, Shape>>();

  private readonly timers = new Map<GoType, GoType>();

  constructor(types: DwarfTypes) {
    this.types = types;
    this.of('value', BYTE, '');
    this.string = this.of('string', BYTE, 'string');
    this.packed = this.of('packed', BYTE, PACKED);
  }

  valueOf(type: GoType | null): Shape | null {
    return (
      type && this.of('value', type, BOXED_KINDS.includes(type.kind) ? BOX_PREFIX + type.name : type.name)
    );
  }

  arrayOf(element: GoType | null): Shape | null {
    return element && this.of('array', element, `[]${element.name}`);
  }

  bufferOf(element: GoType): Shape {
    return this.of('buffer', element, `buffer of chan ${element.name}`);
  }

  channelOf(element: GoType | null): Shape | null {
    const header = this.types.named('runtime.hchan');
    return header && element && this.of('channel', header, `chan ${element.name}`);
  }

  /** Null if no function starts there. */
  closureOf(entry: number, name: string): Shape | null {
    const type = this.closureType(entry);
    return type && Object.assign(this.of('closure', type, CLOSURE_PREFIX + name), { entry });
  }

  readonly closureType = memoize(Infinity, (entry: number): GoType | null => {
    const fields = capturedBy(this.types, entry);
    const last = fields?.at(-1);
    const size = last ? last.offset + last.type.size : 8;
    return fields && { name: '', kind: 'struct', size, element: () => null, fields: () => fields };
  });

  stepsOf(shape: Shape): Step[] {
    return (shape.steps ??= this.plan(shape.type));
  }

  /** From 1.23, the runtime allocates a `Timer` or `Ticker` with its own record after it. */
  private allocated(type: GoType): GoType {
    const whole = /^time\.(?:Timer|Ticker)$/.test(type.name) ? this.types.named('runtime.timeTimer') : null;
    const timer = fieldOf(whole, 'timer');
    if (!whole || !timer) return type;
    if (!this.timers.has(type))
      this.timers.set(type, { ...type, size: whole.size, fields: () => [...type.fields(), timer] });
    return this.timers.get(type) as GoType;
  }

  private of(form: Form, type: GoType, name: string): Shape {
    let byName = this.known.get(type);
    if (!byName) this.known.set(type, (byName = new Map<string, Shape>()));
    let shape = byName.get(name);
    if (shape) return shape;
    shape = {
      id: this.all.length,
      form,
      name,
      type,
      size: type.size,
      isArray: form === 'array' || form === 'buffer' || form === 'string' || form === 'packed',
      isGeneric: name.includes('go.shape.'),
      isPlumbing: form === 'buffer' || (name !== SYNC_MAP && PLUMBING.test(type.name)),
      entry: 0,
      steps: null,
    };
    byName.set(name, shape);
    this.all.push(shape);
    return shape;
  }

  private plan(whole: GoType): Step[] {
    const steps: Step[] = [];
    const parts: (GoField & { outer?: GoType })[] = [{ name: '', offset: 0, type: whole }];
    for (const { name, offset, type, outer } of parts) {
      if (offset + type.size > whole.size) continue;
      const step = (outer && this.specialStep(outer, name, type)) ?? this.plainStep(type);
      if (step) steps.push({ shape: null, other: null, count: 0, ...step, offset });
      if (type.name === 'runtime.sudog')
        steps.push({ kind: 'waiter', offset, shape: null, other: null, count: 0 });
      if (step || parts.length > MAX_PARTS) continue;
      const element = type.kind === 'array' ? type.element() : null;
      if (element?.size && type.size <= element.size * MAX_UNROLLED)
        for (let at = 0; at < type.size; at += element.size)
          parts.push({ name, offset: offset + at, type: element });
      for (const field of type.fields()) parts.push({ ...field, offset: offset + field.offset, outer: type });
    }
    return steps.sort((a, b) => a.offset - b.offset);
  }

  /** Where the declared type does not say what a field points at. */
  private specialStep(outer: GoType, field: string, type: GoType): PartialStep | null {
    const array = UNSAFE_ARRAYS[`${outer.name}.${field}`];
    if (array) return { kind: 'filling', shape: this.arrayOf(this.types.named(array)) };
    if (outer.name === 'runtime.hchan' && field === 'buf') return { kind: 'buffer' };
    if (outer.name.startsWith('map<') && field === 'dirPtr')
      return {
        kind: 'directory',
        shape: this.arrayOf(type.element()),
        other: this.arrayOf(groupOf(tableOf(outer))),
      };
    const isGroups = outer.name.startsWith('groupReference<') && field === 'data';
    if (isGroups || (outer.name.startsWith('hash<') && field.endsWith('buckets')))
      return { kind: 'filling', shape: this.arrayOf(type.element()) };
    const target = field === 'v' ? atomicPointee(outer) : null;
    if (target?.name.startsWith('internal/sync.node[')) {
      const [shape, other] = ['entry', 'indirect'].map((node) =>
        this.valueOf(this.types.named(target.name.replace('.node[', `.${node}[`))),
      );
      return { kind: 'trie', shape, other };
    }
    // The root of its trie stands for a `sync.Map`.
    if (target?.name === SYNC_MAP_ROOT) return { kind: 'value', shape: this.of('value', target, SYNC_MAP) };
    return target && { kind: 'value', shape: this.valueOf(target) };
  }

  private plainStep(type: GoType): PartialStep | null {
    const { kind, name } = type;
    if (kind === 'any' || kind === 'interface') return { kind };
    if (name === 'sync.eface') return { kind: 'any' };
    if (kind === 'string') return { kind, shape: this.string };
    if (kind === 'func') return { kind: 'closure' };
    if (kind === 'chan' || name === '*runtime.hchan') return { kind: 'channel' };
    const element = kind === 'map' ? headerOf(type) : kind === 'struct' ? null : type.element();
    if (!element || element.size === 0) return null;
    if (kind === 'map') return { kind: 'value', shape: this.of('map', element, name) };
    if (kind === 'slice') return { kind, shape: this.arrayOf(element) };
    // An overflow bucket can be one of an array of them.
    if (kind === 'pointer')
      return {
        kind: 'value',
        shape: name.startsWith('*bucket<') ? this.arrayOf(element) : this.valueOf(this.allocated(element)),
      };
    const isPlain = ['bool', 'int', 'uint', 'float', 'complex'].includes(element.kind);
    return kind === 'array' && !isPlain && type.size > element.size * MAX_UNROLLED
      ? { kind: 'inline', shape: this.valueOf(element), count: Math.floor(type.size / element.size) }
      : null;
  }
}

type PartialStep = Pick<Step, 'kind'> & Partial<Step>;
