import { expect, test } from 'vitest';
import { byGrowth, heaviestWay, topHolders } from '../../../renderer/flame/heaviest.ts';
import type { FlameBox } from '../../../shared/contract.ts';

function wayThrough(...rows: [name: string, parent: number, depth: number, before: number, after: number][]) {
  const root = { node: 0, parent: null, depth: 0, category: 'root', total: 0 };
  const below = rows.map(([name, parent, depth, before, after], at) => {
    return { name, node: at + 1, parent, depth, total: Math.max(before, after), change: { before, after } };
  });
  const boxes = byGrowth([root, ...below] as FlameBox[]);
  return heaviestWay(boxes, topHolders(boxes)[0]).map(({ name }) => name);
}

test('a comparison starts at what grew, however much larger its neighbour is', () => {
  expect(
    wayThrough(
      ['global', 0, 1, 910, 990],
      ['code', 1, 2, 900, 901],
      ['cache', 1, 2, 10, 89],
      ['entry', 3, 3, 5, 80],
    ),
  ).toEqual(['global', 'cache', 'entry']);
});

test('if nothing grew, it starts at what is largest', () => {
  expect(wayThrough(['large', 0, 1, 90, 90], ['small', 0, 1, 9, 2])).toEqual(['large']);
});
