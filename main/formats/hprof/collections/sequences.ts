// Java's lists, queues and the sets that are not made of a map, each in the order of its own iterator.
import { type Collection, CYCLIC, DAMAGED, type Entries, Visited } from '../../../models/collections.ts';
import { NO_OBJECT } from '../id-index.ts';
import { type JavaArray, NULL } from '../links.ts';
import { LONG } from '../sub-records.ts';
import { type Head, member, only, type Reader } from './reader.ts';

type Kind = Collection['kind'];

/** `count` elements from `first` on, going round at the array's end. */
export const stretch = (
  array: JavaArray | null,
  count: number,
  first = 0,
  kind: Kind = 'list',
): Collection => ({
  kind,
  count,
  *entries() {
    if (count === 0) return undefined;
    if (!array || first < 0) return DAMAGED;
    for (let at = 0; at < Math.min(count, array.length); at++)
      yield member(array.at((first + at) % array.length), array.object);
    return undefined;
  },
});

/** Without a field for its size, it fills its array. */
export const inArray =
  (field: string, size?: string, kind?: Kind): Reader =>
  (head) => {
    const array = head.array(field);
    const count = size ? head.number(size) : (array?.length ?? null);
    return count === null || !head.has(field) ? null : stretch(array, count, 0, kind);
  };

const arrayDeque: Reader = (head) => {
  const [array, first, end] = [head.array('elements'), head.number('head'), head.number('tail')];
  if (!array?.length || first === null || end === null) return null;
  return stretch(array, (end - first + array.length) % array.length, first);
};

function* nodesFrom({ links }: Head, first: number, isEntry: (node: number) => boolean): Entries {
  const visited = new Visited();
  for (let node = first; node !== NO_OBJECT;) {
    if (!visited.add(node)) return CYCLIC;
    if (isEntry(node)) yield member(links.item(node, 'item'), node);
    const next = links.item(node, 'next');
    if (typeof next !== 'number') return next === NULL ? undefined : DAMAGED;
    node = next;
  }
  return undefined;
}

const linkedList: Reader = (head) =>
  head.has('first')
    ? {
        kind: 'list',
        count: head.number('size'),
        entries: () => nodesFrom(head, head.link('first'), () => true),
      }
    : null;

/** A queue holds no nulls, so a node without an item is a dummy or has been taken. */
const queue = (head: Head, count: number | null, first: () => number): Collection => ({
  kind: 'list',
  count,
  entries: () =>
    nodesFrom(head, first(), (node) => {
      // In a transfer queue, consumers wait in nodes too.
      const isRequest = head.links.has(node, 'isData') && !head.values.number(node, 'isData');
      const item = head.links.item(node, 'item');
      return !isRequest && item !== NULL && item !== node;
    }),
});

/** `head` may lag behind nodes that were added before it. */
function firstOfDeque(head: Head): number {
  const visited = new Visited();
  let node = head.link('head');
  while (node !== NO_OBJECT && visited.add(node) && head.links.link(node, 'prev') !== NO_OBJECT)
    node = head.links.link(node, 'prev');
  return node;
}

export const few =
  (kind: Kind, ...fields: string[]): Reader =>
  ({ links, object }) => ({
    kind,
    count: fields.length,
    entries: () => only(...fields.map((field) => member(links.item(object, field), object))),
  });

/** For no second element, Java 11 has null and later versions a stand-in. */
const oneOrTwo =
  (kind: Kind): Reader =>
  (head) => {
    const none = [NULL, head.links.constant('java.util.ImmutableCollections', 'EMPTY')];
    const isOne = none.includes(head.links.item(head.object, 'e1'));
    return (isOne ? few(kind, 'e0') : few(kind, 'e0', 'e1'))(head);
  };

const immutableSet: Reader = (head) => ({
  kind: 'set',
  count: head.number('size'),
  *entries() {
    const table = head.array('elements');
    for (let at = 0; table && at < table.length; at++)
      if (table.at(at) !== NULL) yield member(table.at(at), table.object);
    return undefined;
  },
});

/** One bit for each constant, in a `long` or an array of them. */
const enumSet: Reader = (head) => ({
  kind: 'set',
  count: null,
  *entries() {
    const { values, object } = head;
    const [universe, field] = [head.array('universe'), values.field(object, 'elements')];
    const words = field?.type === LONG ? { ...field, length: 1 } : values.elements(head.link('elements'));
    if (!universe || !words?.offset || words.type !== LONG || 64 * words.length < universe.length)
      return DAMAGED;
    for (let at = 0; at < universe.length; at++) {
      const word = BigInt(values.primitive(LONG, words.offset + 8 * (at >>> 6)));
      if ((word >> BigInt(at & 63)) & 1n) yield member(universe.at(at), universe.object);
    }
    return undefined;
  },
});

export const SEQUENCES: Record<string, Reader> = {
  'java.util.ArrayList': inArray('elementData', 'size'),
  'java.util.Vector': inArray('elementData', 'elementCount'),
  'java.util.Arrays$ArrayList': inArray('a'),
  'java.util.PriorityQueue': inArray('queue', 'size'),
  'java.util.ArrayDeque': arrayDeque,
  'java.util.LinkedList': linkedList,
  'java.util.EnumSet': enumSet,
  'java.util.ImmutableCollections$ListN': inArray('elements'),
  'java.util.ImmutableCollections$List12': oneOrTwo('list'),
  'java.util.ImmutableCollections$Set12': oneOrTwo('set'),
  'java.util.ImmutableCollections$SetN': immutableSet,
  'java.util.Collections$SingletonList': few('list', 'element'),
  'java.util.Collections$SingletonSet': few('set', 'element'),
  'java.util.Collections$EmptyList': few('list'),
  'java.util.Collections$EmptySet': few('set'),
  'java.util.concurrent.CopyOnWriteArrayList': (head) => inArray('array')(head) ?? inArray('elements')(head),
  'java.util.concurrent.PriorityBlockingQueue': inArray('queue', 'size'),
  'java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue': inArray('queue', 'size'),
  'java.util.concurrent.ArrayBlockingQueue': (head) => {
    const [count, first] = [head.number('count'), head.number('takeIndex')];
    return count === null || first === null ? null : stretch(head.array('items'), count, first);
  },
  'java.util.concurrent.LinkedBlockingQueue': (head) =>
    queue(head, head.values.number(head.link('count'), 'value'), () => head.link('head')),
  'java.util.concurrent.LinkedBlockingDeque': (head) =>
    queue(head, head.number('count'), () => head.link('first')),
  'java.util.concurrent.ConcurrentLinkedQueue': (head) => queue(head, null, () => head.link('head')),
  'java.util.concurrent.LinkedTransferQueue': (head) => queue(head, null, () => head.link('head')),
  'java.util.concurrent.ConcurrentLinkedDeque': (head) => queue(head, null, () => firstOfDeque(head)),
  'android.util.ArraySet': inArray('mArray', 'mSize', 'set'),
};
