import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldPath } from '../../../main/analysis/fold-path.ts';
import { heldBytes } from '../../../main/analysis/held-bytes.ts';
import { SEEDED, sum } from './graphs.ts';

/** A letter is a kind, and a dot is plumbing. */
const folded = (path: string) =>
  foldPath((index) => (path[index] === '.' ? -1 : path.charCodeAt(index)), path.length).map(
    ({ firsts, length }) => `${firsts.map((index) => path[index]).join('')}${length}`,
  );

test.each([
  [`rc${'v.i'.repeat(1000)}x`, 'r1 c1 vi2000 x1'],
  [`r${'vi'.repeat(1000)}`, 'r1 vi1999 i1'],
  [`r${'abaac'.repeat(50)}x${'de'.repeat(9)}y`, 'r1 abc250 x1 de18 y1'],
  ['oaoboco', 'o1 a1 o1 b1 o1 c1 o1'],
  ['ababx', 'a1 b1 a1 b1 x1'],
])('cycles of kinds fold, and chance repeats do not (%#)', (path, rows) =>
  expect(folded(path).join(' ')).toBe(rows),
);

test('the rows of a folded path cover it in order, and name every kind in them', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(3), { minLength: 1, maxLength: 80, size: 'max' }), (kinds) => {
      let at = 0;
      for (const { firsts, length } of foldPath((index) => kinds[index], kinds.length)) {
        expect(firsts[0]).toBe(at);
        expect(firsts.map((index) => kinds[index])).toEqual([...new Set(kinds.slice(at, (at += length)))]);
      }
      expect(at).toBe(kinds.length);
    }),
    SEEDED,
  );
});

test('each byte is held by the nearest member above it', async () => {
  const anyObject = fc.record({
    above: fc.nat(),
    size: fc.nat(99),
    group: fc.option(fc.nat(2), { freq: 2 }),
  });
  await fc.assert(
    fc.property(fc.array(anyObject, { minLength: 1, maxLength: 30, size: 'max' }), (objects) => {
      const dominator = Int32Array.from(objects, ({ above }, at) => above % at || 0);
      const chain = (at: number): number[] => (at === 0 ? [] : [at, ...chain(dominator[at])]);
      const bytesWhere = (holds) => sum(objects.filter((_, at) => holds(chain(at))).map(({ size }) => size));
      const retained = Float64Array.from(objects, (_, at) => bytesWhere((above) => above.includes(at)));
      const members = Int32Array.from(objects.keys()).filter((at) => at > 0 && objects[at].group !== null);
      expect([...heldBytes(members, { dominator, retained }, (at) => objects[at].group, 3)]).toEqual(
        [0, 1, 2].map((group) =>
          bytesWhere((above) => objects[above.find((at) => members.includes(at))]?.group === group),
        ),
      );
    }),
    SEEDED,
  );
});
