// The entries of Go's maps, slices, arrays and channels.
import type { ObjectIndex } from '../../../../shared/contract.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import {
  type Collection,
  DAMAGED,
  type Entries,
  type Entry,
  type Item,
  CYCLIC,
  Visited,
} from '../../../models/collections.ts';
import type { StoredHeap } from '../../../models/heap.ts';
import type { Memory } from '../../../target/memory.ts';
import { WORD } from '../process.ts';
import type { DwarfTypes } from '../types/dwarf-types.ts';
import { fieldOf, type GoType } from '../types/go-type.ts';
import { groupOf, pointee, type Shape, type Shapes, SYNC_MAP_ROOT, tableOf } from '../types/shapes.ts';
import { pointerOffset } from '../types/typer.ts';
import type { GoObject, GoObjects, Targets } from './objects.ts';
import type { Previews } from './preview.ts';

/** In a Swiss map's group, and in a bucket of the maps before 1.24. Each starts with a byte for each slot. */
const SLOTS = 8;
const SWISS_EMPTY = 0x80;
const MIN_TOP_HASH = 5;
const SAME_SIZE_GROWTH = 8;
const TRIE_CHILDREN = 16;
/** Of the arrays within one entry, so many elements are followed. */
const MAX_INLINE_PARTS = 2 ** 16;

/** An object with pointers to entries, or to further such objects. */
interface Holder {
  object: ObjectIndex;
  targets: Targets;
}

/** The keys or the values of a group. */
interface Column {
  type: GoType;
  offset: number;
  stride: number;
}

/** A group has pairs, or else its keys and then its values. */
function columnsOf(group: GoType | null): Column[] | null {
  const slots = fieldOf(group, 'slots');
  const pair = slots?.type.element();
  const columns = [
    ['key', 'keys'],
    ['elem', 'elems', 'values'],
  ].flatMap((names) => {
    const field = (pair ?? group)?.fields().find(({ name }) => names.includes(name));
    const type = pair ? field?.type : field?.type.element();
    if (!field || !type) return [];
    return { type, offset: (slots?.offset ?? 0) + field.offset, stride: (pair ?? type).size };
  });
  return columns.length === 2 ? columns : null;
}

const offsetOf = (type: GoType | null | undefined, name: string): number => fieldOf(type, name)?.offset ?? 0;

export class Collections {
  private readonly memory: Memory;
  private readonly types: DwarfTypes;
  private readonly shapes: Shapes;
  private readonly stored: StoredHeap;
  private readonly objects: GoObjects;
  private readonly previews: Previews;

  constructor(memory: Memory, shapes: Shapes, stored: StoredHeap, objects: GoObjects, previews: Previews) {
    [this.memory, this.shapes, this.types, this.stored] = [memory, shapes, shapes.types, stored];
    [this.objects, this.previews] = [objects, previews];
  }

  of(value: GoObject): Collection | null {
    const { form, type, length } = value;
    if (form === 'map') return this.map(value);
    if (form === 'channel') return this.channel(value);
    if (type.name === SYNC_MAP_ROOT) return { kind: 'map', count: null, entries: () => this.trie(value) };
    if (form === 'value' && type.name === 'container/list.List') {
      const count = this.memory.word(value.address + offsetOf(type, 'len'));
      return { kind: 'list', count, entries: () => this.linked(value) };
    }
    const element = form === 'array' ? type : type.kind === 'array' ? type.element() : null;
    if (!element || element.size === 0 || element.name === 'uint8') return null;
    const count = form === 'array' ? length : Math.floor(type.size / element.size);
    const entries = (): Entries => this.elements(this.holder(value.object), element, value.address, count);
    return count > 0 ? { kind: 'list', count, entries } : null;
  }

  private *elements(
    holder: Holder,
    type: GoType,
    start: number,
    count: number,
    first = 0,
    capacity = count,
  ): Entries {
    if (count > capacity || !this.memory.has(start, capacity * type.size))
      return count > 0 ? DAMAGED : undefined;
    for (let at = 0; at < count; at++) {
      const value = this.item(holder, type, start + ((first + at) % capacity) * type.size);
      yield { key: null, value, holder: holder.object };
    }
  }

  /** A ring through the element `root`, which starts the list. */
  private *linked({ object, address, type }: GoObject): Entries {
    const element = fieldOf(type, 'root')?.type;
    const [value, link, seen] = [fieldOf(element, 'Value'), offsetOf(element, 'next'), new Visited()];
    let holder = this.holder(object);
    for (let node = address; (node = this.memory.word(node + link)) !== address && node !== 0;) {
      const next = holder.targets(node);
      if (!value || next === null) return DAMAGED;
      if (!seen.add(next)) return CYCLIC;
      holder = this.holder(next);
      yield { key: null, value: this.item(holder, value.type, node + value.offset), holder: next };
    }
  }

  private channel({ object, address, type }: GoObject): Collection | null {
    const field = (name: string): number => this.memory.word(address + offsetOf(type, name));
    const [element, count] = [this.types.ofDescriptor(field('elemtype')), field('qcount')];
    if (!element || element.size === 0) return null;
    const entries = (): Entries => {
      const buffer = this.inner(this.holder(object), field('buf'));
      return this.elements(buffer, element, field('buf'), count, field('recvx'), field('dataqsiz'));
    };
    return { kind: 'list', count, entries };
  }

  private map(map: GoObject): Collection | null {
    const { memory } = this;
    const bucket = pointee(fieldOf(map.type, 'buckets'));
    const group = bucket ?? groupOf(tableOf(map.type));
    const [columns, count] = [columnsOf(group), memory.word(map.address)];
    if (!group || !columns) return null;
    const isSet = columns[1].type.size === 0;
    const entry = (holder: Holder, address: number, slot: number): Entry => {
      const [key, value] = columns.map(({ type, offset, stride }) =>
        this.item(holder, type, address + offset + slot * stride),
      );
      return { key: isSet ? null : key, value: isSet ? key : value, holder: holder.object };
    };
    const groups = () => (bucket ? this.buckets(map, bucket) : this.groups(map, group));
    function* entries(): Entries {
      let left = count;
      for (const [holder, address] of count > 0 ? groups() : [])
        for (let slot = 0; slot < SLOTS; slot++) {
          const control = memory.u8(address + slot);
          if (bucket ? control < MIN_TOP_HASH : control >= SWISS_EMPTY) continue;
          if (left-- === 0) return DAMAGED;
          yield entry(holder, address, slot);
        }
      return left > 0 ? DAMAGED : undefined;
    }
    return { kind: isSet ? 'set' : 'map', count, entries };
  }

  private *groups({ object, address, type }: GoObject, group: GoType): Generator<[Holder, number]> {
    const { memory } = this;
    const [start, length] = ['dirPtr', 'dirLen'].map((name) => memory.word(address + offsetOf(type, name)));
    const directory = this.inner(this.holder(object), start);
    if (length === 0 && memory.has(start, group.size)) yield [directory, start];
    const groups = fieldOf(tableOf(type), 'groups');
    const seen = new Set<number>();
    for (let at = 0; groups && at < length && memory.has(start, length * WORD); at++) {
      const table = memory.word(start + at * WORD);
      const [data, mask] = ['data', 'lengthMask'].map((name) =>
        memory.word(table + groups.offset + offsetOf(groups.type, name)),
      );
      // A table has several places in the directory.
      if (seen.has(table) || !memory.has(data, (mask + 1) * group.size)) continue;
      seen.add(table);
      const holder = this.inner(this.inner(directory, table), data);
      for (let index = 0; index <= mask; index++) yield [holder, data + index * group.size];
    }
  }

  /** While a map grows, each entry is in an old bucket or in a new one. */
  private *buckets({ object, address, type }: GoObject, bucket: GoType): Generator<[Holder, number]> {
    const { memory } = this;
    const [header, count] = [this.holder(object), 2 ** memory.u8(address + offsetOf(type, 'B'))];
    const oldCount = memory.u8(address + offsetOf(type, 'flags')) & SAME_SIZE_GROWTH ? count : count / 2;
    const [link, seen] = [offsetOf(bucket, 'overflow'), new Set<number>()];
    for (const [name, length] of [
      ['buckets', count],
      ['oldbuckets', oldCount],
    ] as const) {
      const start = memory.word(address + offsetOf(type, name));
      if (!memory.has(start, length * bucket.size)) continue;
      const array = this.inner(header, start);
      for (let index = 0; index < length; index++)
        for (let [holder, at] = [array, start + index * bucket.size]; ;) {
          yield [holder, at];
          at = memory.word(at + link);
          if (at === 0 || seen.has(at)) break;
          seen.add(at);
          holder = this.inner(holder, at);
        }
    }
  }

  private *trie({ object, address, type }: GoObject): Entries {
    const { memory } = this;
    const entry = this.types.named(type.name.replace('.indirect[', '.entry['));
    const [key, value] = [fieldOf(entry, 'key'), fieldOf(entry, 'value')];
    if (!key || !value) return DAMAGED;
    const [pending, seen] = [[[this.holder(object), address] as const], new Set([0, address])];
    for (let next; (next = pending.pop());) {
      const [holder, node] = next;
      const isEntry = memory.u8(node) !== 0;
      if (isEntry)
        yield {
          key: this.item(holder, key.type, node + key.offset),
          value: this.item(holder, value.type, node + value.offset),
          holder: holder.object,
        };
      const links = node + (isEntry ? offsetOf(entry, 'overflow') : offsetOf(type, 'children'));
      for (let at = 0; at < (isEntry ? 1 : TRIE_CHILDREN); at++) {
        const child = memory.word(links + at * WORD);
        if (!seen.has(child) && seen.add(child)) pending.push([this.inner(holder, child), child]);
      }
    }
  }

  private holder(object: ObjectIndex): Holder {
    return { object, targets: this.objects.targetsOf(object) };
  }

  /** A part that is not on the heap has its pointers among those of what it is a part of. */
  private inner(outer: Holder, pointer: number): Holder {
    const object = outer.targets(pointer);
    return object === null || object === outer.object ? outer : this.holder(object);
  }

  /** An object, where that is the whole of the value. */
  private item(holder: Holder, type: GoType, address: number): Item {
    const { memory, stored, previews } = this;
    const held = type.kind === 'any' || type.kind === 'interface' ? previews.dynamic(type, address) : null;
    const { kind } = held?.type ?? type;
    const isView = !held && (kind === 'string' || kind === 'slice');
    if (
      isView ||
      kind === 'pointer' ||
      kind === 'map' ||
      kind === 'chan' ||
      kind === 'func' ||
      (held && kind === 'struct')
    ) {
      const pointer = memory.word(held ? address + WORD : address);
      const object = holder.targets(pointer);
      const isWhole = (target: ObjectIndex): boolean =>
        stored.cell('address', target) === pointer &&
        (isView
          ? this.objects.lengthOf(target) === memory.word(address + WORD)
          : this.objects.lengthOf(target) === 0 &&
            (kind !== 'pointer' || stored.siteOf(target).fullName === (held?.type ?? type).element()?.name));
      if (object !== null && isWhole(object)) return object;
    }
    const [text, shape] = [() => previews.value(type, address), this.shapes.valueOf(type)];
    if (!shape || this.shapes.stepsOf(shape).length === 0) return text;
    return { text, targets: lazy(() => this.targetsIn(holder, shape, address)) };
  }

  private targetsIn({ targets }: Holder, whole: Shape, start: number): ObjectIndex[] {
    const [found, parts] = [[] as ObjectIndex[], [{ shape: whole, address: start }]];
    for (const { shape, address } of parts)
      for (const step of this.shapes.stepsOf(shape)) {
        const word = address + pointerOffset(step);
        const target = step.kind === 'inline' ? null : targets(this.memory.word(word));
        if (target !== null) found.push(target);
        for (let at = 0; step.shape && at < step.count && parts.length < MAX_INLINE_PARTS; at++)
          parts.push({ shape: step.shape, address: word + at * step.shape.size });
      }
    return found;
  }
}
