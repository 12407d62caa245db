import { expect, test } from 'vitest';
import { memoize } from '../../../main/models/memoize.ts';

test.each([
  [0, [1, 2, 1, 3, 1, 2]],
  [2, [1, 2, 3, 2]],
  [Infinity, [1, 2, 3]],
])('with a capacity of %d, only what is not cached is computed', (capacity, expected) => {
  const computed: number[] = [];
  const cached = memoize(capacity, ({ id }: { id: number }) => void computed.push(id));
  for (const id of [1, 2, 1, 3, 1, 2]) cached({ id });
  expect(computed).toEqual(expected);
});
