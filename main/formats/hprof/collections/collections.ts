// Finds the reader for an object by its class or a superclass, and sees through wrappers.
import type { Collection, Entries } from '../../../models/collections.ts';
import { NO_OBJECT } from '../id-index.ts';
import type { Links } from '../links.ts';
import { GUAVA } from './guava.ts';
import { MAPS } from './maps.ts';
import { Head, member, type Reader } from './reader.ts';
import { SEQUENCES, stretch } from './sequences.ts';

/** More are taken for a loop. */
const MAX_WRAPPERS = 32;

function* keysOf(entries: Entries): Entries {
  for (;;) {
    const next = entries.next();
    if (next.done) return next.value;
    yield member(next.value.key ?? next.value.value, next.value.holder);
  }
}

const setOf =
  (field: string): Reader =>
  (head) => {
    const inner = head.inner(field);
    return inner && { kind: 'set', count: inner.count, entries: () => keysOf(inner.entries()) };
  };

const around =
  (field: string): Reader =>
  (head) =>
    head.inner(field);

const READERS = new Map<string, Reader>([
  ...Object.entries({
    ...MAPS,
    ...SEQUENCES,
    ...GUAVA,
    'java.util.HashSet': setOf('map'),
    'java.util.TreeSet': setOf('m'),
    'java.util.Collections$SetFromMap': setOf('m'),
    'java.util.Collections$AsLIFOQueue': around('q'),
    'java.util.concurrent.ConcurrentHashMap$KeySetView': setOf('map'),
    'java.util.concurrent.ConcurrentSkipListSet': setOf('m'),
    'java.util.concurrent.CopyOnWriteArraySet': setOf('al'),
    'java.util.concurrent.DelayQueue': around('q'),
  }),
  ...['Unmodifiable', 'Synchronized', 'Checked'].flatMap((kind): [string, Reader][] => [
    [`java.util.Collections$${kind}Collection`, around('c')],
    [`java.util.Collections$${kind}Map`, around('m')],
  ]),
]);

function open(links: Links, object: number, depth: number): Collection | null {
  if (object === NO_OBJECT || depth > MAX_WRAPPERS) return null;
  const head = new Head(object, links, (inner) => open(links, inner, depth + 1));
  for (const name of links.lineage(object)) {
    const collection = READERS.get(name)?.(head);
    if (collection) return collection;
  }
  return null;
}

export function javaCollection(links: Links, object: number): Collection | null {
  const elements = links.values.elements(object);
  if (elements?.offset === null) {
    const entries = function* (): Entries {
      yield* [];
      return 'The dump leaves out the elements of this array.';
    };
    return { kind: 'list', count: elements.length, entries };
  }
  if (elements) return stretch(links.array(object), elements.length);
  const collection = open(links, object, 0);
  // A count can be caught below zero while threads change it.
  return collection && (collection.count ?? 0) < 0 ? { ...collection, count: null } : collection;
}
