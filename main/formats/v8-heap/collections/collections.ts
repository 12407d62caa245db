// Tells which kind of collection an object is. A subclass has its own name, so that is not enough.
import type { Collection, Entries } from '../../../models/collections.ts';
import type { StoredHeap } from '../../../models/heap.ts';
import { Edges, STORE } from './edges.ts';
import { arrayCollection, objectCollection, type Keys } from './objects.ts';
import { tableCollection } from './tables.ts';

const MAX_PROTOTYPES = 32;
/** Their first edges are the engine's, and a stored edge does not say whose it is. */
const EXOTIC = /^(Promise|WeakRef|Date|(Async)?Generator|(Shared)?ArrayBuffer|DataView|.* Iterator)$/;

/** The names of an object and of its prototypes. */
function lineage(start: Edges): string[] {
  const names: string[] = [];
  for (
    let at: Edges | null = start;
    at && names.length < MAX_PROTOTYPES;
    at = at.follow('__proto__', at.first)
  )
    names.push(at.heap.siteOf(at.node).typeFullName);
  return names;
}

function* noBytes(): Entries {
  yield* [];
  return 'A snapshot holds neither the length nor the contents of a typed array.';
}

export function v8Collection(heap: StoredHeap, object: number, keys: Keys): Collection | null {
  const { category, owner } = heap.siteOf(object);
  if (category !== 'collection' && (owner === null || category === 'mutable')) return null;
  const edges = new Edges(heap, object);
  const proto = edges.last('__proto__');
  if (proto < 0) return null;
  const names = lineage(edges);
  if (names.some((name) => EXOTIC.test(name))) return null;
  const table = edges.name(edges.first) === 'table' ? edges.target(edges.first) : null;
  if (table !== null && heap.siteOf(table).typeFullName === STORE)
    return tableCollection(new Edges(heap, table), () => names.includes('WeakSet'));
  if (names.includes('TypedArray')) return { kind: 'list', count: null, entries: noBytes };
  return names.includes('Array') ? arrayCollection(edges, proto) : objectCollection(edges, proto, keys);
}
