import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { OMITTED } from '../../../../main/formats/v8-heap/collections/edges.ts';
import { v8Snapshots } from '../../../fixtures/v8.ts';
import { ALL, analysed } from '../../engine/traces.ts';

test('collections hold what the program’s iterators gave, as far as a snapshot has it', async () => {
  const { first, second } = v8Snapshots('collections');
  const trace = await analysed({ file: first });
  onTestFinished(() => trace.close());
  const entriesOf = ({ object }) => trace.entries({ ...ALL, object, order: 'own' });
  const shelves = trace.findTypes('Shelf').flatMap(({ subject }) => trace.objects({ ...ALL, subject }).rows);
  const held = shelves.flatMap((shelf) => entriesOf(shelf)?.rows ?? []);
  const expected = JSON.parse(readFileSync(second, 'utf8'));
  expect(held).toHaveLength(expected.length);
  for (const [at, { kind, items, isOrdered }] of expected.entries()) {
    const page = entriesOf(held[at].value.object);
    const texts = page.rows.map(({ key, value }) =>
      (key ? `${key.text}=${value.text}` : value.text).replaceAll(OMITTED, '?'),
    );
    const ordered = (list: string[]) => (isOrdered ? list : list.toSorted());
    expect
      .soft([page.kind, page.total, ordered(texts)], `collection ${at}`)
      .toEqual([kind, items.length, ordered(items)]);
    if (items.length === 0) expect(page.note).toMatch(/^A snapshot/);
  }
});
