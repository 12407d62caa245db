import { expect, test } from 'vitest';
import { Arena } from '../../../main/models/arena.ts';
import { newColumn, release } from '../../../main/models/columns.ts';

test('in tests even the smallest column is freed, and then reads undefined and ignores writes', () => {
  const column = newColumn(1);
  release(column);
  column[0] = 7;
  expect([column.length, column[0]]).toEqual([0, undefined]);
});

test('an arena frees its own columns, whether or not some were released early', () => {
  const arena = new Arena();
  const [early, late, other] = [arena.own(newColumn(4)), arena.own(newColumn(4)), newColumn(4)];
  release(early);
  expect(late).toHaveLength(4);
  arena.releaseAll();
  expect([early.length, late.length, other.length]).toEqual([0, 0, 4]);
});
