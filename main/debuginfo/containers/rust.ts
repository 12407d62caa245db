// The containers of Rust's standard library. rustc orders fields as it likes, so every offset is from DWARF.
// `Option`, `Mutex` and the like need nothing here: they are ordinary enums and structures.
import { isPointer, type Type } from '../dwarf/type.ts';
import {
  alignUp,
  type Container,
  type ContainerVisitor,
  fieldOf,
  offsetsOf,
  typeArgument,
  type Words,
} from './container.ts';
import { wordAt } from './cxx.ts';

/** The two counts of an `Rc` or an `Arc`. */
const COUNT_BYTES = 16;
/** hashbrown reads its control bytes in groups: of 16 with SSE2, and otherwise of 8. */
const GROUP_BYTES = [16, 8];
const MAX_TREE_HEIGHT = 32;
/** From this version on, a `Once` that has run is 0. Before it, one that has not is. */
const ZERO_IS_COMPLETE_SINCE = 90;

const pointeeOf = (type: Type | undefined): Type | null => type?.resolved()?.target() ?? null;

/** rustc gives an `Option` no type arguments. */
const someOf = (option: Type): Type | null =>
  option
    .parts()
    .variants?.cases.find(({ member }) => member.name === 'Some')
    ?.member.type.parts()
    .members.at(0)?.type ?? null;

/** A `Vec` is a ring that starts at 0. */
function ring(type: Type, kind: 'sequence' | 'string', noun: string): Container | null {
  const value = typeArgument(fieldOf(type, 'vec')?.type ?? type, 0);
  const [size, offsets] = [value?.size(), offsetsOf(type, 'buf.ptr', 'buf.cap', 'len')];
  const head = noun === 'VecDeque' ? fieldOf(type, 'head')?.offset : null;
  if (!value || !size || !offsets || head === undefined) return null;
  const [pointer, limit, length] = offsets;
  return {
    kind,
    noun,
    key: null,
    value,
    place: null,
    length: wordAt(length),
    walk(memory, address, visitor) {
      const [start, capacity] = [memory.word(address + pointer), memory.word(address + limit)];
      const [count, first] = [memory.word(address + length), head === null ? 0 : memory.word(address + head)];
      if (first >= capacity || count > capacity || !visitor.storage('buffer', start, capacity * size)) return;
      const beforeEnd = Math.min(count, capacity - first);
      visitor.values(value, start + first * size, beforeEnd);
      if (count > beforeEnd) visitor.values(value, start, count - beforeEnd);
    },
  };
}

/** `pointer` is thin, or has a length or a vtable after it. `header` is the bytes before the value. */
function box(noun: string, pointer: Type, header: number): Container | null {
  const base = { kind: 'pointer', noun, key: null, value: null, place: null, length: () => 1 } as const;
  const [vtable, length] = ['vtable', 'length'].map((name) => fieldOf(pointer, name)?.offset);
  if (vtable !== undefined)
    return {
      ...base,
      walk: (memory, address, visitor) =>
        visitor.erased(memory.word(address + vtable), memory.word(address), header),
    };
  const inner = pointeeOf(isPointer(pointer) ? pointer : fieldOf(pointer, 'data_ptr')?.type);
  const field = inner && (header > 0 ? fieldOf(inner, 'data|value') : { offset: 0, type: inner });
  const size = field?.type.size();
  if (!field || !size) return null;
  const { offset, type: value } = field;
  if (length === undefined)
    return {
      ...base,
      value,
      place: { key: offset, value: offset },
      walk(memory, address, visitor) {
        const start = memory.word(address);
        if (visitor.storage('box', start, offset + size)) visitor.values(value, start + offset, 1);
      },
    };
  // A structure with an unsized tail has a length too.
  const [, contents] = /(?:Box|Inner|RcBox)<(\[|str\b)/.exec(pointer.ownName ?? '') ?? [];
  if (!contents) return null;
  return {
    ...base,
    kind: contents === '[' ? 'sequence' : 'string',
    value,
    length: wordAt(length),
    walk(memory, address, visitor) {
      const [start, count] = [memory.word(address), memory.word(address + length)];
      if (visitor.storage('buffer', start, offset + count * size))
        visitor.values(value, start + offset, count);
    },
  };
}

/** The table points at its control bytes. The values lie before those, last first. */
function hashTable(type: Type, noun: string): Container | null {
  const table = noun === 'RawTable' ? type : fieldOf(type, 'table')?.type;
  const entry = table && typeArgument(table, 0);
  const [size, offsets] = [entry?.size(), offsetsOf(type, 'table.ctrl', 'table.bucket_mask', 'table.items')];
  if (!entry || !size || !offsets) return null;
  const [first, second] = ['__0', '__1'].map((name) =>
    entry.parts().members.find((one) => one.name === name),
  );
  const key = noun === 'HashMap' ? first : undefined;
  const value = noun === 'RawTable' ? { type: entry, offset: 0 } : key ? second : first;
  if (!value) return null;
  const [control, mask, length] = offsets;
  return {
    kind: key ? 'map' : 'set',
    noun,
    key: key?.type ?? null,
    value: value.type,
    place: null,
    length: wordAt(length),
    walk(memory, address, visitor) {
      const [bytes, buckets] = [memory.word(address + control), memory.word(address + mask) + 1];
      const isAllocated = (group: number): boolean => {
        const before = alignUp(buckets * size, Math.max(group, entry.alignment()));
        return visitor.storage('buffer', bytes - before, before + buckets + group);
      };
      if (buckets === 1 || !GROUP_BYTES.some(isAllocated)) return;
      for (let bucket = 0; bucket < buckets; bucket++) {
        if (memory.u8(bytes + bucket) >= 0x80) continue;
        const at = bytes - (bucket + 1) * size;
        if (key) visitor.values(key.type, at + key.offset, 1);
        visitor.values(value.type, at + value.offset, 1);
      }
    },
  };
}

function bTree(type: Type, noun: string): Container | null {
  const map = noun === 'BTreeSet' ? fieldOf(type, 'map')?.type : type;
  const [root, length] = [fieldOf(type, 'root'), fieldOf(type, 'length')];
  const reference = root && someOf(root.type);
  const leaf = reference && pointeeOf(fieldOf(reference, 'node', 'pointer')?.type);
  const [inRoot, inLeaf] = [
    reference && offsetsOf(reference, 'node', 'height'),
    leaf && offsetsOf(leaf, 'len', 'keys', 'vals'),
  ];
  const [key, value] = [0, 1].map((index) => map && typeArgument(map, index));
  const [keySize, size, leafBytes] = [key?.size(), value?.size(), leaf?.size()];
  const capacity = leaf && fieldOf(leaf, 'keys')?.type.parts().bounds[0];
  if (!root || !length || !inRoot || !inLeaf || !key || !value || !leafBytes || !capacity) return null;
  if (keySize == null || size == null) return null;
  const [used, keys, values] = inLeaf;
  // An inner node is a leaf and then its edges.
  const walkNode = (memory: Words, visitor: ContainerVisitor, node: number, height: number): void => {
    const count = memory.u16(node + used);
    const bytes = leafBytes + (height > 0 ? 8 * (capacity + 1) : 0);
    if (node === 0 || count > capacity || !visitor.storage('node', node, bytes)) return;
    for (let index = 0; index <= count; index++) {
      if (height > 0) walkNode(memory, visitor, memory.word(node + leafBytes + 8 * index), height - 1);
      if (index === count) return;
      visitor.values(key, node + keys + index * keySize, 1);
      if (map === type) visitor.values(value, node + values + index * size, 1);
    }
  };
  return {
    ...(map === type ? { kind: 'map', key, value } : { kind: 'set', key: null, value: key }),
    noun,
    place: null,
    length: wordAt(length.offset),
    walk(memory, address, visitor) {
      const [node, height] = inRoot.map((offset) => memory.word(address + root.offset + offset));
      if (height <= MAX_TREE_HEIGHT) walkNode(memory, visitor, node, height);
    },
  };
}

function linkedList(type: Type): Container | null {
  const [head, length] = [fieldOf(type, 'head'), fieldOf(type, 'len')];
  const link = head && someOf(head.type);
  const node = link && typeArgument(link, 0);
  const [element, next] = ['element', 'next'].map((wanted) =>
    node?.parts().members.find(({ name }) => name === wanted),
  );
  const bytes = node?.size();
  if (!head || !length || !element || !next || !bytes) return null;
  return {
    kind: 'sequence',
    noun: 'LinkedList',
    key: null,
    value: element.type,
    place: { key: element.offset, value: element.offset },
    length: wordAt(length.offset),
    walk(memory, address, visitor) {
      let at = memory.word(address + head.offset);
      for (; at !== 0 && visitor.storage('node', at, bytes); at = memory.word(at + next.offset))
        visitor.values(element.type, at + element.offset, 1);
    },
  };
}

/** The value is in a union, and is there once the `Once` beside it has run. */
function once(type: Type, noun: string): Container | null {
  const [value, offsets] = [typeArgument(type, 0), offsetsOf(type, 'once', 'value|data')];
  const minor = /rustc version 1\.(\d+)/.exec(type.producer() ?? '')?.[1];
  if (!value || !offsets || minor === undefined) return null;
  const [state, offset] = offsets;
  const isComplete = (word: number): boolean =>
    Number(minor) >= ZERO_IS_COMPLETE_SINCE ? word === 0 : word === 3 || word === 4;
  const length = (memory: Words, address: number): number => Number(isComplete(memory.u32(address + state)));
  return {
    kind: 'optional',
    noun,
    key: null,
    value,
    place: { key: offset, value: offset },
    length,
    walk(memory, address, visitor) {
      if (length(memory, address) === 1) visitor.values(value, address + offset, 1);
    },
  };
}

/** `noun` is the type's name, without its path and arguments. */
export function rustContainer(type: Type, noun: string): Container | null {
  // prettier-ignore
  switch (noun) {
    case 'Vec': case 'VecDeque':
      return ring(type, 'sequence', noun);
    case 'String':
      return ring(type, 'string', noun);
    case 'Box':
      return box(noun, type, 0);
    case 'Rc': case 'Arc': {
      const pointer = fieldOf(type, 'ptr', 'pointer');
      return pointer?.offset === 0 ? box(noun, pointer.type, COUNT_BYTES) : null;
    }
    case 'HashMap': case 'HashSet': case 'RawTable':
      return hashTable(type, noun);
    case 'BTreeMap': case 'BTreeSet':
      return bTree(type, noun);
    case 'LinkedList':
      return linkedList(type);
    case 'OnceLock': case 'LazyLock':
      return once(type, noun);
    default:
      return null;
  }
}
