// The containers of LLVM's library. The layouts of nodes are fixed by its ABI. Version 20 renamed some members.
import type { Type } from '../dwarf/type.ts';
import { type Container, fieldOf, offsetsOf, typeArgument, type Words } from './container.ts';
import {
  chain, hashTable, nodesOf, optional, sharedPointer, tree, uniquePointer, vector, walkChunks, wordAt,
} from './cxx.ts'; // prettier-ignore

/** The value may start in the padding after the colour. */
const TREE_NODE = { left: 0, right: 8, bytes: 25 };
const LONG_STRING = { length: 8, data: 16 };
const [CHUNK_BYTES, MIN_PER_CHUNK] = [4096, 16];
export const LLVM_COUNT_BYTES = 24;

/** The lowest bit is set in a long string. The other layout, with the pointer first, is not read. */
function string(type: Type): Container | null {
  const value = typeArgument(type, 0);
  const size = value?.size();
  if (!value || !size || fieldOf(type, '__l', '__data_')?.offset !== LONG_STRING.data) return null;
  const length = (memory: Words, address: number): number =>
    memory.u8(address) & 1 ? memory.word(address + LONG_STRING.length) : memory.u8(address) >> 1;
  return {
    kind: 'string',
    noun: 'string',
    key: null,
    value,
    place: null,
    length,
    walk(memory, address, visitor) {
      const [count, isLong] = [length(memory, address), (memory.u8(address) & 1) === 1];
      const start = isLong ? memory.word(address + LONG_STRING.data) : address + size;
      const capacity = isLong ? memory.word(address) - 1 : 23 / size;
      if (count < capacity && (!isLong || visitor.storage('buffer', start, capacity * size)))
        visitor.values(value, start, count);
    },
  };
}

function deque(type: Type): Container | null {
  const value = typeArgument(type, 0);
  const size = value?.size();
  const ofMap = ['__first_', '__begin_', '__end_', '__end_cap_|__cap_'].map((name) => `__map_.${name}`);
  const offsets = offsetsOf(type, ...ofMap, '__start_', '__size_');
  if (!value || !size || !offsets) return null;
  const perChunk = Math.max(MIN_PER_CHUNK, Math.floor(CHUNK_BYTES / size));
  return {
    kind: 'sequence',
    noun: 'deque',
    key: null,
    value,
    place: null,
    length: wordAt(offsets[5]),
    walk(memory, address, visitor) {
      const [map, slot, end, limit, first, count] = offsets.map((offset) => memory.word(address + offset));
      if (map <= slot && end <= limit && map < limit && visitor.storage('index', map, limit - map))
        walkChunks(memory, visitor, { value, size, perChunk }, [slot, end - 8], first, count);
    },
  };
}

/** `noun` is the template's name. */
export function llvmContainer(type: Type, noun: string): Container | null {
  // prettier-ignore
  switch (noun) {
    case 'basic_string':
      return string(type);
    case 'vector': {
      const offsets = offsetsOf(type, '__begin_', '__end_', '__end_cap_|__cap_');
      return offsets && vector(type, offsets);
    }
    case 'deque':
      return deque(type);
    case 'map': case 'multimap': case 'set': case 'multiset': {
      const offsets = offsetsOf(type, '__pair1_|__end_node_', '__pair3_|__size_');
      const nodes = nodesOf(type, noun, TREE_NODE.bytes);
      return offsets && nodes && tree(nodes, offsets[0], offsets[1], TREE_NODE.left, TREE_NODE.right);
    }
    case 'unordered_map': case 'unordered_multimap': case 'unordered_set': case 'unordered_multiset': {
      const offsets = offsetsOf(type, '__bucket_list_', '__p1_|__first_node_', '__p2_|__size_');
      const nodes = nodesOf(type, noun, 16);
      // The count of buckets is in their deleter, after the pointer.
      return offsets && nodes && hashTable(nodes, [offsets[0], offsets[0] + 8, offsets[1], offsets[2]]);
    }
    case 'list': {
      const [offsets, nodes] = [offsetsOf(type, '__end_', '__size_alloc_|__size_'), nodesOf(type, noun, 16)];
      return offsets && nodes && chain(nodes, offsets[0], offsets[1], 8);
    }
    case 'forward_list': {
      const [head, nodes] = [fieldOf(type, '__before_begin_'), nodesOf(type, noun, 8)];
      return head && nodes && chain(nodes, head.offset, null);
    }
    case 'unique_ptr':
      return uniquePointer(type);
    case 'shared_ptr': {
      const [pointer, control] = [fieldOf(type, '__ptr_'), fieldOf(type, '__cntrl_')];
      return pointer && control && sharedPointer(pointer, control.offset, LLVM_COUNT_BYTES);
    }
    case 'optional': {
      const offsets = offsetsOf(type, '__val_', '__engaged_');
      return offsets && optional(type, offsets);
    }
    default:
      return null;
  }
}
