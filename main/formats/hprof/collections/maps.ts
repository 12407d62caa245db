// Java's maps, each in the order of its own iterator.
import {
  type Collection,
  CYCLIC,
  DAMAGED,
  type Entries,
  type Entry,
  type Item,
  Visited,
} from '../../../models/collections.ts';
import { NO_OBJECT } from '../id-index.ts';
import { type JavaArray, type Links, NULL } from '../links.ts';
import { type Head, only, type Reader } from './reader.ts';

/** The entry stays, and holds its value, until the map is next used. */
export const COLLECTED = '(collected)';

const map = (count: number | null, entries: () => Entries): Collection => ({ kind: 'map', count, entries });

const entryOf = (links: Links, node: number, value = 'value'): Entry => ({
  key: links.item(node, 'key'),
  value: links.lazyItem(node, value),
  holder: node,
});

/** Some maps keep a stand-in where the program put null. */
const unmasked = (item: Item, mask: number): Item => (item === mask ? NULL : item);

function weakEntry(links: Links, node: number, mask = NO_OBJECT): Entry {
  const key = links.item(node, 'referent');
  return {
    key: key === NULL ? COLLECTED : unmasked(key, mask),
    value: links.lazyItem(node, 'value'),
    holder: node,
  };
}

/** A table of chains. A bin that is a tree keeps its chain too. */
function chained(head: Head, size: string, isBackwards: boolean, read: (node: number) => Entry): Collection {
  return map(head.number(size), function* () {
    const [table, visited] = [head.array('table'), new Visited()];
    for (let bin = 0; table && bin < table.length; bin++) {
      const first = table.at(isBackwards ? table.length - 1 - bin : bin);
      if (typeof first !== 'number') continue;
      for (let node = first; node !== NO_OBJECT; node = head.links.link(node, 'next')) {
        if (!visited.add(node)) return CYCLIC;
        yield read(node);
      }
    }
    return undefined;
  });
}

const hashtable: Reader = (head) =>
  head.has('count') ? chained(head, 'count', true, (node) => entryOf(head.links, node)) : null;

/** Before Java 8 the entries were a ring through a header. */
const linkedHashMap: Reader = (head) => {
  const { links } = head;
  const header = head.has('head') ? NO_OBJECT : head.link('header');
  if (!head.has('head') && !links.has(header, 'after')) return null;
  return map(head.number('size'), function* () {
    const visited = new Visited();
    let node = header === NO_OBJECT ? head.link('head') : links.link(header, 'after');
    for (; node !== header && node !== NO_OBJECT; node = links.link(node, 'after')) {
      if (!visited.add(node)) return CYCLIC;
      yield entryOf(links, node);
    }
    return undefined;
  });
};

function* concurrentEntries(head: Head): Entries {
  const { links } = head;
  const [top, visited] = [head.array('table'), new Visited()];
  const larger = new Map<number, JavaArray | null>();
  const pending: [table: JavaArray, bin: number][] = [];
  for (let start = 0; top && start < top.length; start++) {
    for (let place: (typeof pending)[0] | undefined = [top, start]; place; place = pending.pop()) {
      const [table, bin] = place;
      const first = table.at(bin);
      if (typeof first !== 'number') continue;
      // During a resize, a bin that has moved is two bins of the next table.
      if (links.has(first, 'nextTable')) {
        const object = links.link(first, 'nextTable');
        if (!larger.has(object)) larger.set(object, links.array(object));
        const next = larger.get(object);
        if (next?.length !== 2 * table.length) return DAMAGED;
        pending.push([next, bin + table.length], [next, bin]);
        continue;
      }
      let node = links.has(first, 'first') ? links.link(first, 'first') : first;
      for (; node !== NO_OBJECT; node = links.link(node, 'next')) {
        if (!visited.add(node)) return CYCLIC;
        const entry = entryOf(links, node, 'val');
        // `computeIfAbsent` reserves a bin with a node that has no key.
        if (entry.key !== NULL) yield entry;
      }
    }
  }
  return undefined;
}

/** Under contention it spreads its count over cells, one for each processor at most. */
const concurrentHashMap: Reader = (head) => {
  const { values } = head;
  const base = head.number('baseCount');
  if (base === null) return null;
  const cells = values.references(head.link('counterCells'));
  const count = cells.reduce((sum, cell) => sum + (values.number(cell, 'value') ?? 0), base);
  return map(count, () => concurrentEntries(head));
};

const treeMap: Reader = (head) =>
  head.has('root')
    ? map(head.number('size'), function* () {
        const { links } = head;
        const visited = new Visited();
        const above: number[] = [];
        for (let node = head.link('root'); ;) {
          for (; node !== NO_OBJECT; node = links.link(node, 'left')) {
            if (!visited.add(node)) return CYCLIC;
            above.push(node);
          }
          const next = above.pop();
          if (next === undefined) return undefined;
          yield entryOf(links, next);
          node = links.link(next, 'right');
        }
      })
    : null;

/** The first node and the markers of removal have no key, and a removed node has no value. */
const skipListMap: Reader = (head) =>
  map(null, function* () {
    const { links } = head;
    const visited = new Visited();
    for (let node = links.link(head.link('head'), 'node'); node !== NO_OBJECT;) {
      if (!visited.add(node)) return CYCLIC;
      const [key, value] = [
        links.item(node, 'key'),
        links.item(node, links.has(node, 'val') ? 'val' : 'value'),
      ];
      if (key !== NULL && value !== NULL) yield { key, value, holder: node };
      const next = links.item(node, 'next');
      if (typeof next !== 'number') return next === NULL ? undefined : DAMAGED;
      node = next;
    }
    return undefined;
  });

/** Keys and values in turn in one array, where no key means a free place. */
const probed = (head: Head, mask: () => number): Collection =>
  map(head.number('size'), function* () {
    const [table, nullKey] = [head.array('table'), mask()];
    for (let at = 0; table && at + 1 < table.length; at += 2) {
      const key = table.at(at);
      if (key !== NULL) yield { key: unmasked(key, nullKey), value: table.at(at + 1), holder: table.object };
    }
    return undefined;
  });

const enumMap: Reader = (head) =>
  map(head.number('size'), function* () {
    const [keys, values] = [head.array('keyUniverse'), head.array('vals')];
    if (!keys || keys.length !== values?.length) return DAMAGED;
    const mask = head.links.constant('java.util.EnumMap', 'NULL');
    for (let at = 0; at < keys.length; at++) {
      const value = values.at(at);
      if (value !== NULL) yield { key: keys.at(at), value: unmasked(value, mask), holder: values.object };
    }
    return undefined;
  });

const arrayMap: Reader = (head) => {
  const count = head.number('mSize');
  if (count === null) return null;
  return map(count, function* () {
    const array = head.array('mArray');
    for (let at = 0; array && at + 1 < Math.min(2 * count, array.length); at += 2)
      yield { key: array.at(at), value: array.at(at + 1), holder: array.object };
    return undefined;
  });
};

/** Its size counts removed entries until it is next compacted. */
const sparseArray =
  (className: string): Reader =>
  (head) => {
    const used = head.number('mSize');
    if (used === null) return null;
    return map(head.number('mGarbage') ? null : used, function* () {
      const [keys, values] = [head.array('mKeys'), head.array('mValues')];
      if (!keys || !values || used > Math.min(keys.length, values.length)) return DAMAGED;
      const deleted = head.links.constant(className, 'DELETED');
      for (let at = 0; at < used; at++) {
        const value = values.at(at);
        if (value !== deleted) yield { key: keys.at(at), value, holder: values.object };
      }
      return undefined;
    });
  };

export const single =
  (key: string, value: string): Reader =>
  ({ links, object }) =>
    map(1, () => only({ key: links.item(object, key), value: links.item(object, value), holder: object }));

const SPARSE_ARRAYS = ['Sparse', 'LongSparse', 'SparseInt', 'SparseLong', 'SparseBoolean'].map(
  (kind) => `android.util.${kind}Array`,
);

export const MAPS: Record<string, Reader> = {
  'java.util.HashMap': (head) => chained(head, 'size', false, (node) => entryOf(head.links, node)),
  'java.util.LinkedHashMap': linkedHashMap,
  'java.util.Hashtable': hashtable,
  // Since Java 9 it uses nothing that it inherits.
  'java.util.Properties': (head) => {
    const isWrapper = head.values.field(head.object, 'map')?.declarer === 'java.util.Properties';
    return isWrapper ? head.inner('map') : null;
  },
  'java.util.WeakHashMap': (head) =>
    chained(head, 'size', true, (node) =>
      weakEntry(head.links, node, head.links.constant('java.util.WeakHashMap', 'NULL_KEY')),
    ),
  'java.lang.ThreadLocal$ThreadLocalMap': (head) =>
    map(head.number('size'), function* () {
      const table = head.array('table');
      for (let at = 0; table && at < table.length; at++) {
        const node = table.at(at);
        if (typeof node === 'number') yield weakEntry(head.links, node);
      }
      return undefined;
    }),
  'java.util.IdentityHashMap': (head) =>
    probed(head, () => head.links.constant('java.util.IdentityHashMap', 'NULL_KEY')),
  'java.util.EnumMap': enumMap,
  'java.util.TreeMap': treeMap,
  'java.util.concurrent.ConcurrentHashMap': concurrentHashMap,
  'java.util.concurrent.ConcurrentSkipListMap': skipListMap,
  'java.util.ImmutableCollections$MapN': (head) => probed(head, () => NO_OBJECT),
  'java.util.ImmutableCollections$Map1': single('k0', 'v0'),
  'java.util.Collections$SingletonMap': single('k', 'v'),
  'java.util.Collections$EmptyMap': () => map(0, only),
  'android.util.ArrayMap': arrayMap,
  ...Object.fromEntries(SPARSE_ARRAYS.map((name) => [name, sparseArray(name)])),
};
