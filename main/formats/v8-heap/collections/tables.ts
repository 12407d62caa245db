// Map, Set, WeakMap and WeakSet. The edges of their tables are named by slot, which is what pairs a key with its
// value when either may be missing.
import { formatCount } from '../../../../shared/text/format.ts';
import { type Collection, DAMAGED, type Entries, type Item } from '../../../models/collections.ts';
import { PAIR_LABEL } from '../weak-maps.ts';
import { type Edges, OMITTED } from './edges.ts';

/** The counts of entries, of deleted entries, and of buckets. */
const COUNT_SLOTS = 3;
const ENTRIES_PER_BUCKET = 2;

/** Some versions show what a deleted entry leaves behind. */
const isHole = (table: Edges, edge: number): boolean => table.targetName(edge) === 'system / Hole';

/** Reading the edges' names is most of a walk's work. If the last one shows that no slot is omitted, none is read. */
function slotReader(table: Edges, start: number, width: number): (edge: number) => number {
  // The very last edge is to the table's own shape.
  const end = table.last('map');
  const perEntry = width - 1;
  const unbroken = (edge: number): number =>
    start + width * Math.floor((edge - table.first) / perEntry) + ((edge - table.first) % perEntry);
  if (end > table.first && table.slot(table.first) === start && table.slot(end - 1) === unbroken(end - 1))
    return (edge) => (edge < end ? unbroken(edge) : NaN);
  return (edge) => (edge < table.end ? table.slot(edge) : NaN);
}

/** An `OrderedHashTable`: the buckets, then entries in order of insertion, each with a link to the next in its bucket. */
function* orderedEntries(table: Edges, buckets: number, isMap: boolean): Entries {
  const [start, width, room] = [COUNT_SLOTS + buckets, isMap ? 3 : 2, ENTRIES_PER_BUCKET * buckets];
  const slotOf = slotReader(table, start, width);
  let [seen, last] = [0, start - 1];
  for (let edge = table.first, slot = slotOf(edge); !Number.isNaN(slot); seen++) {
    const own = edge;
    const part = (slot - start) % width;
    if (slot <= last || slot >= start + room * width || part === width - 1) return DAMAGED;
    last = slot;
    slot = slotOf(++edge);
    let second: Item = OMITTED;
    if (isMap && part === 0 && slot === last + 1) {
      second = table.target(edge);
      last = slot;
      slot = slotOf(++edge);
    }
    if (isHole(table, own)) continue;
    const item = table.target(own);
    const holder = table.node;
    if (!isMap) yield { key: null, value: item, holder };
    else yield part === 0 ? { key: item, value: second, holder } : { key: OMITTED, value: item, holder };
  }
  if (seen === room) return undefined;
  const lost = isMap ? 'entries that consist only of' : 'members that are';
  return `A snapshot has no trace of ${lost} small integers, booleans, null or undefined, so any such are not counted. The table has room for ${formatCount(room)}.`;
}

/** An `EphemeronHashTable`. After a pair's slots comes an edge named for the pair, which also leads to constants. */
function* weakEntries(table: Edges, isMap: boolean): Entries {
  const holder = table.node;
  for (let edge = table.first; edge < table.end; edge++) {
    const slot = table.slot(edge);
    if ((slot - COUNT_SLOTS) % 2 !== 0 || isHole(table, edge)) continue;
    const key = table.target(edge);
    const pair = `${PAIR_LABEL}${table.heap.cell('address', key)},`;
    const hasValue =
      edge + 1 < table.end && (table.slot(edge + 1) === slot + 1 || table.name(edge + 1).startsWith(pair));
    yield isMap
      ? { key, value: hasValue ? table.target(edge + 1) : OMITTED, holder }
      : { key: null, value: key, holder };
  }
  return undefined;
}

/** The size of a table tells its kind, except that a WeakSet is a WeakMap whose values are `true`. */
export function tableCollection(table: Edges, isWeakSet: () => boolean): Collection | null {
  for (const isMap of [true, false]) {
    const buckets = table.capacity(COUNT_SLOTS, 1 + ENTRIES_PER_BUCKET * (isMap ? 3 : 2));
    if (buckets !== null && buckets >= 2)
      return {
        kind: isMap ? 'map' : 'set',
        count: null,
        entries: () => orderedEntries(table, buckets, isMap),
      };
  }
  if (table.capacity(COUNT_SLOTS, 2) === null) return null;
  const isMap = !isWeakSet();
  return { kind: isMap ? 'map' : 'set', count: null, entries: () => weakEntries(table, isMap) };
}
