import type { CollectionEntry, EntryItem, EntryQueries } from '../../../../shared/contract.ts';
import { InputError, unlessDamaged } from '../../../../shared/input/problems.ts';
import type { Entry, Item } from '../../../models/collections.ts';
import type { Contents } from '../../../models/contents.ts';
import { memoize } from '../../../models/memoize.ts';
import { collectionAt, itemText } from '../../derived/collections.ts';
import { EntryWalk, type Placed } from '../../derived/entry-walk.ts';
import type { TraceData } from '../../trace-data.ts';
import { objectAt } from './objects.ts';

/** A walk that passes this share of the heap, and more than a first page does, is quicker on whole columns. */
const LONG_WALK = { share: 0.005, entries: 30_000 };
const WALKED_COLUMNS = ['firstEdge', 'edgeLabel', 'edgeTarget', 'site', 'address'] as const;

/** An object's own table of properties can come between. */
function isOnlyIn(data: TraceData, object: number, holder: number): boolean {
  const dominator = data.cell('dominator', object);
  return (
    dominator === holder || (data.siteOf(dominator).plumbing && data.cell('dominator', dominator) === holder)
  );
}

/** What an inline value merely refers to, such as the collection's owner, is no part of it. */
function objectsOf(data: TraceData, { key, value, holder }: Entry): number[] {
  const of = (item: Item | null): number[] => {
    if (typeof item === 'number') return [item];
    if (typeof item !== 'object' || !item || !data.hasDominators) return [];
    return item.targets().filter((object) => isOnlyIn(data, object, holder));
  };
  return [...new Set([...of(key), ...of(value)])];
}

function rowOf(data: TraceData, contents: Contents, { index, entry }: Placed): CollectionEntry {
  const shown = (item: Item): EntryItem => ({
    object: typeof item === 'number' ? objectAt(data, item) : null,
    text: itemText(data, contents, item),
  });
  const objects = objectsOf(data, entry);
  const sum = (some: number[]): number | null =>
    data.hasDominators ? some.reduce((bytes, object) => bytes + data.cell('retained', object), 0) : null;
  return {
    index: entry.isIndexUnknown ? null : index,
    key: entry.key === null ? null : shown(entry.key),
    value: shown(entry.value),
    retained: sum(objects),
    shared: sum(objects.filter((object) => data.hasDominators && !isOnlyIn(data, object, entry.holder))),
  };
}

/** `contents` throws an InputError if the original dump has gone or changed. */
export function entryQueries(data: TraceData, contents: () => Contents | null): EntryQueries {
  const retained = (item: Item | null): number =>
    typeof item === 'number' ? data.cell('retained', item) : 0;
  const sizeOf = (entry: Entry): number => {
    const { key, value } = entry;
    if (typeof value === 'object' || (key !== null && typeof key === 'object'))
      return objectsOf(data, entry).reduce((bytes, object) => bytes + retained(object), 0);
    return retained(value) + (key === value ? 0 : retained(key));
  };
  const walkOf = memoize(4, (object: number) => {
    const found = contents();
    const collection = found && collectionAt(data, found, object);
    const long = Math.max(LONG_WALK.entries, Math.round(data.file.length('site') * LONG_WALK.share));
    const onStep = (count: number): void => {
      if (count !== long) return;
      for (const name of WALKED_COLUMNS) data.column(name);
      if (data.hasDominators) data.column('retained');
    };
    return collection && new EntryWalk(collection, sizeOf, onStep);
  });

  return {
    collectionKind: (object) =>
      unlessDamaged(() => {
        const collection = walkOf(object)?.collection;
        return collection && !collection.isRecord ? collection.kind : null;
      }),
    entries({ object, order, withCount, ...range }) {
      const found = contents();
      if (!found?.collection)
        throw new InputError('entries are read from the original dump, and this file does not hold it.');
      const walk = walkOf(object);
      if (!walk) {
        const { id, name } = objectAt(data, object);
        throw new InputError(
          `${id} (${name}) is no collection that can be listed. "stillframe inspect" shows its fields.`,
        );
      }
      if (withCount) walk.countAll();
      const placed =
        order === 'retained' && data.hasDominators ? walk.largestFirst(range) : walk.inOrder(range);
      const rows = placed.map((one) => rowOf(data, found, one));
      return {
        kind: walk.collection.kind,
        total: walk.count,
        isCounted: walk.isCounted,
        note: walk.note,
        rows,
      };
    },
  };
}
