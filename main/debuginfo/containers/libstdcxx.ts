// The containers of gcc's library. The layouts of nodes are fixed by its ABI.
import type { Type } from '../dwarf/type.ts';
import { type Container, fieldOf, offsetsOf, typeArgument, type Words } from './container.ts';
import {
  chain, hashTable, nodesOf, optional, sharedPointer, tree, uniquePointer, vector, walkChunks, wordAt,
} from './cxx.ts'; // prettier-ignore

const TREE_NODE = { left: 16, right: 24, bytes: 32 };
const STRING = { length: 8, local: 16 };
const CHUNK_BYTES = 512;
export const GNU_COUNT_BYTES = 16;

/** It goes by the ABI alone, since clang only declares this class. */
function string(type: Type): Container | null {
  const value = typeArgument(type, 0);
  const size = value?.size() ?? 1;
  if (type.size() !== 32) return null;
  return {
    kind: 'string',
    noun: 'string',
    key: null,
    value,
    place: null,
    length: wordAt(STRING.length),
    walk(memory, address, visitor) {
      const [start, length] = [memory.word(address), memory.word(address + STRING.length)];
      const isLocal = start === address + STRING.local;
      const capacity = isLocal ? 15 / size : memory.word(address + STRING.local);
      if (length > capacity || !(isLocal || visitor.storage('buffer', start, (capacity + 1) * size))) return;
      if (value) visitor.values(value, start, length);
    },
  };
}

function deque(type: Type): Container | null {
  const value = typeArgument(type, 0);
  const size = value?.size();
  const ends = ['_M_start', '_M_finish'].flatMap((end) =>
    ['_M_cur', '_M_first', '_M_node'].map((name) => `${end}.${name}`),
  );
  const offsets = offsetsOf(type, '_M_map', '_M_map_size', ...ends);
  if (!value || !size || !offsets) return null;
  const perChunk = Math.max(1, Math.floor(CHUNK_BYTES / size));
  const read = (memory: Words, address: number) => {
    const [map, slots, cursor, chunk, slot, lastCursor, lastChunk, lastSlot] = offsets.map((offset) =>
      memory.word(address + offset),
    );
    const first = (cursor - chunk) / size;
    const count = ((lastSlot - slot) / 8) * perChunk + (lastCursor - lastChunk) / size - first;
    return { map, slots, slot, lastSlot, first, count };
  };
  return {
    kind: 'sequence',
    noun: 'deque',
    key: null,
    value,
    place: null,
    length: (memory, address) => read(memory, address).count,
    walk(memory, address, visitor) {
      const { map, slots, slot, lastSlot, first, count } = read(memory, address);
      const isSound = [first, count].every((n) => Number.isInteger(n) && n >= 0);
      if (isSound && slot >= map && lastSlot < map + 8 * slots && visitor.storage('index', map, 8 * slots))
        walkChunks(memory, visitor, { value, size, perChunk }, [slot, lastSlot], first, count);
    },
  };
}

/** `noun` is the template's name. */
export function gnuContainer(type: Type, noun: string): Container | null {
  // prettier-ignore
  switch (noun) {
    case 'basic_string':
      return string(type);
    case 'vector': {
      const offsets = offsetsOf(type, '_M_start', '_M_finish', '_M_end_of_storage');
      return offsets && vector(type, offsets);
    }
    case 'deque':
      return deque(type);
    case 'map': case 'multimap': case 'set': case 'multiset': {
      const offsets = offsetsOf(type, '_M_header._M_parent', '_M_node_count');
      const nodes = nodesOf(type, noun, TREE_NODE.bytes);
      return offsets && nodes && tree(nodes, offsets[0], offsets[1], TREE_NODE.left, TREE_NODE.right);
    }
    case 'unordered_map': case 'unordered_multimap': case 'unordered_set': case 'unordered_multiset': {
      const offsets = offsetsOf(type, '_M_buckets', '_M_bucket_count', '_M_before_begin', '_M_element_count');
      const nodes = nodesOf(type, noun, 8);
      return offsets && nodes && hashTable(nodes, offsets);
    }
    case 'list': case 'forward_list': {
      const [head, nodes] = [fieldOf(type, '_M_node|_M_head'), nodesOf(type, noun, noun === 'list' ? 16 : 8)];
      return head && nodes && chain(nodes, head.offset, fieldOf(type, '_M_size')?.offset ?? null);
    }
    case 'unique_ptr':
      return uniquePointer(type);
    case 'shared_ptr': {
      const [pointer, control] = [fieldOf(type, '_M_ptr'), fieldOf(type, '_M_refcount')];
      return pointer && control && sharedPointer(pointer, control.offset, GNU_COUNT_BYTES);
    }
    case 'optional': {
      const offsets = offsetsOf(type, '_M_payload', '_M_engaged');
      return offsets && optional(type, offsets);
    }
    default:
      return null;
  }
}
