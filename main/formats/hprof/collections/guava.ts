// Guava's cache and immutable collections, each in the order of its own iterator.
import { CYCLIC, DAMAGED, type Entries, Visited } from '../../../models/collections.ts';
import { NO_OBJECT } from '../id-index.ts';
import { type Links, NULL } from '../links.ts';
import { COLLECTED, single } from './maps.ts';
import type { Reader } from './reader.ts';
import { few, inArray } from './sequences.ts';

function* cacheEntries(links: Links, segments: number[]): Entries {
  const visited = new Visited();
  const held = (node: number, name: string): number | string => {
    const item = links.item(node, name);
    return item === NULL ? COLLECTED : item;
  };
  for (const segment of segments.toReversed()) {
    const table = links.array(links.link(links.link(segment, 'table'), 'array'));
    if (!table) return DAMAGED;
    for (let bin = table.length - 1; bin >= 0; bin--) {
      const first = table.at(bin);
      if (typeof first !== 'number') continue;
      for (let node = first; node !== NO_OBJECT; node = links.link(node, 'next')) {
        if (!visited.add(node)) return CYCLIC;
        const current = links.link(node, 'valueReference');
        // While it loads, an entry has its old value, if any.
        const box = links.has(current, 'oldValue') ? links.link(current, 'oldValue') : current;
        if (!links.has(box, 'referent')) continue;
        const key = held(node, links.has(node, 'key') ? 'key' : 'referent');
        yield { key, value: held(box, 'referent'), holder: node };
      }
    }
  }
  return undefined;
}

const localCache: Reader = (head) => {
  const segments = head.values.references(head.link('segments'));
  if (segments.length === 0) return null;
  const expires = head.number('expireAfterAccessNanos') || head.number('expireAfterWriteNanos');
  return {
    kind: 'map',
    count: segments.reduce((sum, segment) => sum + (head.values.number(segment, 'count') ?? 0), 0),
    ...(expires ? { caveat: 'An entry that has expired is listed until the cache removes it.' } : {}),
    entries: () => cacheEntries(head.links, segments),
  };
};

/** The build for Android has a size. Old versions could also start in the middle of the array. */
const filled =
  (field: string, kind: 'list' | 'set'): Reader =>
  (head) =>
    head.has('offset') ? null : inArray(field, head.has('size') ? 'size' : undefined, kind)(head);

const ofEntries: Reader = (head) => {
  const { links } = head;
  const array = head.array('entries');
  return (
    array && {
      kind: 'map',
      count: array.length,
      *entries() {
        for (let at = 0; at < array.length; at++) {
          const node = array.at(at);
          if (typeof node !== 'number') return DAMAGED;
          yield { key: links.item(node, 'key'), value: links.item(node, 'value'), holder: node };
        }
        return undefined;
      },
    }
  );
};

export const GUAVA: Record<string, Reader> = {
  'com.google.common.cache.LocalCache': localCache,
  'com.google.common.cache.LocalCache$LocalManualCache': (head) => head.inner('localCache'),
  'com.google.common.collect.RegularImmutableList': filled('array', 'list'),
  'com.google.common.collect.RegularImmutableSet': filled('elements', 'set'),
  'com.google.common.collect.RegularImmutableMap': ofEntries,
  'com.google.common.collect.RegularImmutableBiMap': ofEntries,
  'com.google.common.collect.SingletonImmutableList': few('list', 'element'),
  'com.google.common.collect.SingletonImmutableSet': few('set', 'element'),
  'com.google.common.collect.SingletonImmutableBiMap': single('singleKey', 'singleValue'),
};
