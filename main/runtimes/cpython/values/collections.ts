// The entries of dictionaries, lists, tuples, sets, deques and queues.
import { type Collection, CYCLIC, type Entries, type Item } from '../../../models/collections.ts';
import { type StoredHeap, targetOf } from '../../../models/heap.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import { attribute } from '../attributes.ts';
import { itemsOf } from '../containers.ts';
import { entriesOf } from '../dicts.ts';
import { LRU_CACHE, LRU_LINK } from '../findings/causes.ts';
import type { Objects } from '../objects.ts';
import { inherits } from '../types.ts';
import { lengthOf, previewOf } from './preview.ts';

/** A container's edges to its items are in order, after those to its class and attributes. */
const [EDGES_BEFORE_ITEMS, EDGES_BETWEEN_ITEMS] = [256, 4];
/** From the end of an `OrderedDict`'s header, its first node. A node has a key, its hash and the next node. */
const ORDERED = { first: 32, next: 2 * WORD };
const LINK_RESULT = 4 * WORD;
/** The attribute in which each keeps its items. */
const QUEUES = Object.entries({ 'queue.Queue': 'queue', 'asyncio.queues.Queue': '_queue' });

/** Gives the objects that a holder's edges lead to, for addresses that are asked for in the order of those edges. */
function itemsIn(objects: Objects, stored: StoredHeap, holder: number): (address: number) => Item {
  const end = stored.cell('firstEdge', holder + 1);
  let [next, reach] = [stored.cell('firstEdge', holder), EDGES_BEFORE_ITEMS];
  return (address) => {
    for (let edge = next; edge < Math.min(end, next + reach); edge++) {
      const target = targetOf(stored.cell('edgeTarget', edge));
      if (stored.cell('address', target) !== address) continue;
      [next, reach] = [edge + 1, EDGES_BETWEEN_ITEMS];
      return target;
    }
    return () => previewOf(objects, address) ?? objects.typeOf(address)?.name ?? 'unreadable';
  };
}

function* dictEntries(objects: Objects, stored: StoredHeap, dict: number, holder: number): Entries {
  const [entries, itemAt] = [entriesOf(objects, dict), itemsIn(objects, stored, holder)];
  for (let at = 0; at < entries.count; at++) {
    if (entries.value(at) === 0) continue;
    const value = itemAt(entries.value(at));
    // Keys that instances share are their class's.
    const key =
      entries.values === 0 ? itemAt(entries.key(at)) : () => previewOf(objects, entries.key(at)) ?? '';
    yield { key, value, holder };
  }
  return undefined;
}

/** `move_to_end` changes only its list of nodes. */
function* orderedEntries(objects: Objects, stored: StoredHeap, dict: number, holder: number): Entries {
  const { memory, layout } = objects;
  const entries = entriesOf(objects, dict);
  const keys = Array.from({ length: entries.count }, (_, at) => at).filter((at) => entries.value(at) !== 0);
  const byKey = new Map(
    dictEntries(objects, stored, dict, holder).map((entry, at) => [entries.key(keys[at]), entry]),
  );
  for (
    let node = memory.word(dict + layout.header + ORDERED.first);
    node !== 0;
    node = memory.word(node + ORDERED.next)
  ) {
    const entry = byKey.get(memory.word(node));
    if (!entry) return CYCLIC;
    byKey.delete(memory.word(node));
    yield entry;
  }
  return undefined;
}

function* elements(objects: Objects, stored: StoredHeap, container: number, holder: number): Entries {
  const itemAt = itemsIn(objects, stored, holder);
  for (const item of itemsOf(objects, container)) yield { key: null, value: itemAt(item), holder };
  return undefined;
}

/** A bounded cache has its results in the links of a list. */
function* cacheEntries(objects: Objects, stored: StoredHeap, dict: number, holder: number): Entries {
  for (const entry of dictEntries(objects, stored, dict, holder)) {
    const link = entry.value;
    if (typeof link !== 'number' || stored.siteOf(link).name !== LRU_LINK) yield entry;
    else {
      const result = objects.memory.word(stored.cell('address', link) + objects.layout.header + LINK_RESULT);
      yield { ...entry, value: itemsIn(objects, stored, link)(result) };
    }
  }
  return undefined;
}

export function pythonCollection(
  objects: Objects,
  stored: StoredHeap,
  address: number,
  object: number,
): Collection | null {
  const type = objects.typeOf(address);
  const field = QUEUES.find(([name]) => inherits(type, name))?.[1];
  const isCache = type?.name === LRU_CACHE;
  const container = isCache
    ? objects.memory.word(address + objects.layout.lruCache)
    : field
      ? attribute(objects, address, field)
      : address;
  const holder = container !== address ? itemsIn(objects, stored, object)(container) : object;
  const [count, kind] = [lengthOf(objects, container), objects.kindOf(container)];
  if (count === null || typeof holder !== 'number') return null;
  const walk =
    kind !== 'dict'
      ? elements
      : isCache
        ? cacheEntries
        : inherits(type, 'collections.OrderedDict')
          ? orderedEntries
          : dictEntries;
  return {
    kind: kind === 'dict' ? 'map' : kind === 'set' ? 'set' : 'list',
    count,
    entries: () => walk(objects, stored, container, holder),
  };
}
