import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EntryWalk } from '../../../main/engine/derived/entry-walk.ts';

function walkOver(values, count, note?) {
  function* entries() {
    for (const value of values) yield { key: null, value, holder: 0 };
    return note;
  }
  return new EntryWalk(
    { kind: 'list', count, entries },
    ({ value }) => value,
    () => {},
  );
}

test('pages in any order are slices of the list, or of the sorted list', async () => {
  const page = fc.record({ offset: fc.nat(90_000), limit: fc.integer({ min: 1, max: 300 }) });
  const length = fc.oneof(fc.nat(50), fc.integer({ min: 50_000, max: 80_000 }));
  await fc.assert(
    fc.property(length, fc.boolean(), fc.array(page, { maxLength: 6 }), (total, isStated, pages) => {
      const values = Array.from({ length: total }, (_, index) => (index * 7919) % 1000);
      const indexes = [...values.keys()];
      const ranked = indexes.toSorted((a, b) => values[b] - values[a]);
      const walk = walkOver(values, isStated ? total : null);
      for (const { offset: far, limit } of pages) {
        const offset = far % (total + 5);
        expect(walk.inOrder({ offset, limit }).map(({ index, entry }) => [index, entry.value])).toEqual(
          indexes.slice(offset, offset + limit).map((index) => [index, values[index]]),
        );
        expect(
          walk.isCounted ? walk.count === total : walk.count > offset + limit && walk.count <= total,
        ).toBe(true);
        const early = offset % 700;
        expect(walk.largestFirst({ offset: early, limit }).map(({ index }) => index)).toEqual(
          ranked.slice(early, early + limit),
        );
        expect([walk.count, walk.note]).toEqual([total, null]);
      }
    }),
    { seed: 21, numRuns: 25 },
  );
});

test('a stated count stands until the walk ends, and the last page tells how it ended', () => {
  const walk = walkOver([1, 2, 3], 5, 'It is damaged.');
  walk.inOrder({ offset: 0, limit: 2 });
  expect([walk.count, walk.note]).toEqual([5, null]);
  walk.inOrder({ offset: 2, limit: 1 });
  expect([walk.count, walk.note]).toEqual([
    3,
    'It says that it has 5 entries, but 3 could be listed. It is damaged.',
  ]);
});
