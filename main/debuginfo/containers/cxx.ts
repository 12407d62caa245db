// The structures that libstdc++ and libc++ have in common. Each says where its own members are.
import type { Type } from '../dwarf/type.ts';
import {
  alignUp,
  type Container,
  type ContainerVisitor,
  type Field,
  findField,
  isDataPointer,
  typeArgument,
  type Words,
} from './container.ts';

/** A red-black tree of 2^47 nodes is not as deep. */
const MAX_TREE_DEPTH = 96;

/** The nodes of one container. */
export interface Nodes extends Pick<Container, 'kind' | 'noun' | 'key' | 'value' | 'place'> {
  /** Reports a node, and says whether to go on from it. */
  enter(visitor: ContainerVisitor, node: number): boolean;
  values(visitor: ContainerVisitor, node: number): void;
}

/** `linkBytes` come before the value, or before the pair of a map. */
export function nodesOf(type: Type, noun: string, linkBytes: number): Nodes | null {
  const kind = noun.endsWith('map') ? 'map' : noun.endsWith('set') ? 'set' : 'sequence';
  const [key, value] =
    kind === 'map' ? [typeArgument(type, 0), typeArgument(type, 1)] : [null, typeArgument(type, 0)];
  const [keySize, size] = [kind === 'map' ? key?.size() : 0, value?.size()];
  if (!value || size == null || keySize == null) return null;
  const start = alignUp(linkBytes, Math.max(value.alignment(), key?.alignment() ?? 1));
  const place = { key: start, value: start + alignUp(keySize, value.alignment()) };
  return {
    kind,
    noun,
    key,
    value,
    place,
    enter: (visitor, node) => node !== 0 && visitor.storage('node', node, place.value + size),
    values(visitor, node) {
      if (key) visitor.values(key, node + place.key, 1);
      visitor.values(value, node + place.value, 1);
    },
  };
}

export const wordAt =
  (offset: number) =>
  (memory: Words, address: number): number =>
    memory.word(address + offset);

/** `left` and `right` are offsets in a node, and the others in the container. */
export function tree(nodes: Nodes, root: number, length: number, left: number, right: number): Container {
  return {
    ...nodes,
    length: wordAt(length),
    walk(memory, address, visitor) {
      const above: number[] = [];
      for (let node: number | undefined = memory.word(address + root); ; node = memory.word(node + right)) {
        for (; above.length < MAX_TREE_DEPTH && nodes.enter(visitor, node); node = memory.word(node + left))
          above.push(node);
        if ((node = above.pop()) === undefined) return;
        nodes.values(visitor, node);
      }
    },
  };
}

/** `head` is a node without a value, in the container itself. The chain ends there or at null. */
export function chain(nodes: Nodes, head: number, length: number | null, next = 0): Container {
  return {
    ...nodes,
    length: length === null ? () => null : wordAt(length),
    walk(memory, address, visitor) {
      const end = address + head;
      let node = memory.word(end + next);
      for (; node !== end && nodes.enter(visitor, node); node = memory.word(node + next))
        nodes.values(visitor, node);
    },
  };
}

/** Its nodes are one chain, into which the buckets point. */
export function hashTable(nodes: Nodes, [buckets, bucketCount, head, length]: number[]): Container {
  const entries = chain(nodes, head, length);
  return {
    ...entries,
    walk(memory, address, visitor) {
      const count = memory.word(address + bucketCount);
      // libstdc++ keeps a single bucket in the container.
      if (count > 1) visitor.storage('index', memory.word(address + buckets), 8 * count);
      entries.walk(memory, address, visitor);
    },
  };
}

export function vector(type: Type, [begin, end, limit]: number[]): Container | null {
  const value = typeArgument(type, 0);
  const size = value?.size();
  // `vector<bool>` is a set of bits.
  if (!value || !size || value.bare()?.encoding === 'boolean') return null;
  const length = (memory: Words, address: number): number =>
    (memory.word(address + end) - memory.word(address + begin)) / size;
  return {
    kind: 'sequence',
    noun: 'vector',
    key: null,
    value,
    place: null,
    length,
    walk(memory, address, visitor) {
      const [start, count] = [memory.word(address + begin), length(memory, address)];
      const bytes = memory.word(address + limit) - start;
      const isSound = Number.isInteger(count) && count >= 0 && count * size <= bytes;
      if (isSound && bytes > 0 && visitor.storage('buffer', start, bytes))
        visitor.values(value, start, count);
    },
  };
}

/** A deque's values: `count` from index `first` of the chunk that `slot` points at, and on through the next slots. */
export function walkChunks(
  memory: Words,
  visitor: ContainerVisitor,
  { value, size, perChunk }: { value: Type; size: number; perChunk: number },
  [slot, lastSlot]: [number, number],
  first: number,
  count: number,
): void {
  for (let at = slot, skipped = first, left = count; at <= lastSlot; at += 8) {
    const [chunk, taken] = [memory.word(at), Math.min(left, Math.max(0, perChunk - skipped))];
    if (!visitor.storage('buffer', chunk, perChunk * size)) return;
    if (taken > 0) visitor.values(value, chunk + skipped * size, taken);
    [skipped, left] = [Math.max(0, skipped - perChunk), left - taken];
  }
}

function smartPointer(noun: string, value: Type | null, offset: number): Container {
  return {
    kind: 'pointer',
    noun,
    key: null,
    value,
    place: null,
    length: (memory, address) => Number(memory.word(address + offset) !== 0),
    walk(memory, address, visitor) {
      const target = memory.word(address + offset);
      if (value && target !== 0) visitor.pointer(value, target);
    },
  };
}

export function uniquePointer(type: Type): Container | null {
  // A deleter can have pointers of its own, but not under the names that the libraries use.
  const field = findField(
    { offset: 0, type },
    (name, inner) => /^(?:_M_head_impl|__value_|__ptr_)$/.test(name ?? '') && isDataPointer(inner),
  );
  return field && smartPointer('unique_ptr', field.type.bare()?.target() ?? null, field.offset);
}

/** `make_shared` puts the value after the `countBytes` of the control block. */
export function sharedPointer(pointer: Field, control: number, countBytes: number): Container {
  const value = pointer.type.bare()?.target() ?? null;
  const plain = smartPointer('make_shared', value, pointer.offset);
  const size = value?.size();
  if (!value || size == null) return plain;
  const offset = alignUp(countBytes, value.alignment());
  return {
    ...plain,
    place: { key: offset, value: offset },
    walk(memory, address, visitor) {
      const [start, target] = [memory.word(address + control), memory.word(address + pointer.offset)];
      if (target !== start + offset) plain.walk(memory, address, visitor);
      else if (visitor.storage('box', start, offset + size)) visitor.values(value, target, 1);
    },
  };
}

export function optional(type: Type, [offset, flag]: number[]): Container | null {
  const value = typeArgument(type, 0);
  const length = (memory: Words, address: number): number => Number(memory.u8(address + flag) === 1);
  return (
    value && {
      kind: 'optional',
      noun: 'optional',
      key: null,
      value,
      place: { key: offset, value: offset },
      length,
      walk(memory, address, visitor) {
        if (length(memory, address) === 1) visitor.values(value, address + offset, 1);
      },
    }
  );
}
