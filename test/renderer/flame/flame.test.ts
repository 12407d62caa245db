import { expect, test } from 'vitest';
import { heaviestWay, heaviestStep, topHolders } from '../../../renderer/flame/heaviest.ts';
import { boxAt, frameOf, joinRuns, placeBoxes, ROW_HEIGHT } from '../../../renderer/flame/layout.ts';
import { fitLabel } from '../../../renderer/flame/paint.ts';
import { WHOLE } from '../../../renderer/flame/viewport.ts';

// A focus at depth 2:  [a 100] / [b 70][c 30] / [d 40][e 20] / [f 10]
const boxes: any[] = [
  { name: 'a', node: 5, parent: 1, depth: 2, start: 0, total: 100, location: null },
  { name: 'b', node: 6, parent: 5, depth: 3, start: 0, total: 70, location: {} },
  { name: 'c', node: 7, parent: 5, depth: 3, start: 70, total: 30, location: {} },
  { name: 'd', node: 8, parent: 6, depth: 4, start: 0, total: 40, location: null },
  { name: 'e', node: 9, parent: 6, depth: 4, start: 40, total: 20, location: null },
  { name: 'f', node: 10, parent: 8, depth: 5, start: 0, total: 10, location: {} },
];

const place = (all: any[], viewport = WHOLE, scrollTop = 0) =>
  placeBoxes(all, frameOf(all), { width: 1000, height: 100, rowHeight: ROW_HEIGHT, scrollTop, viewport });

test('joins the runs of one call across a break that cannot be seen, and no others', () => {
  const run = (node: number, x: number, width: number, y = 0): any => ({ box: { node }, x, y, width });
  const runs = [run(1, 0, 4), run(9, 0, 3, 22), run(1, 5, 4), run(1, 20, 4), run(2, 24, 1), run(1, 25, 4)];
  expect(joinRuns(runs).map(({ box, x, width, isJoined }) => [box.node, x, width, isJoined])).toEqual([
    [1, 0, 9, true],
    [9, 0, 3, false],
    [1, 20, 4, false],
    [2, 24, 1, false],
    [1, 25, 4, false],
  ]);
  expect(runs[0].width).toBe(4);
});

test('finds the box under a point', () => {
  const placed = place(boxes);
  const nameAt = (x: number, row: number) => boxAt(placed, x, row * ROW_HEIGHT)?.name;
  expect([nameAt(999, 0), nameAt(699, 1), nameAt(700, 1), nameAt(450, 2), nameAt(650, 2)]).toEqual([
    'a',
    'b',
    'c',
    'e',
    undefined,
  ]);
});

test('places only what is in view, cut just outside it', () => {
  const placed = place(boxes, { from: 0.5, to: 0.75 }, ROW_HEIGHT);
  expect(placed.map(({ box, x, y, width }) => [box.name, x, y, x + width])).toEqual([
    ['b', -3, 0, 800],
    ['c', 800, 0, 1003],
    ['e', -3, ROW_HEIGHT, 400],
  ]);
});

test('an empty tree has no boxes', () => {
  expect(place([{ ...boxes[0], total: 0 }])).toEqual([]);
});

test('follows the heaviest children while they matter, and stops at the last with source', () => {
  const way = heaviestWay(boxes, boxes[0]);
  expect(way.map(({ name }) => name)).toEqual(['a', 'b', 'd']);
  expect(heaviestStep(way).name).toBe('b');
});

test('looks through sets of roots for the top holders', () => {
  const shared = boxes.map((box) => ({ ...box, category: box.name === 'b' ? 'root' : 'data' }));
  expect(topHolders(shared).map(({ name }) => name)).toEqual(['d', 'c', 'e']);
});

test('drops detail from a label before cutting it, and never cuts a character in two', () => {
  const fit = (room: number) => fitLabel(['a😀cd · 9 MB', 'a😀cd'], room, (text) => [...text].length);
  expect([fit(11), fit(10), fit(3), fit(1)]).toEqual(['a😀cd · 9 MB', 'a😀cd', 'a😀…', '']);
});
