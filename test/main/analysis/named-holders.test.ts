import { expect, test } from 'vitest';
import { retainedCharges } from '../../../main/analysis/compare/named-holders.ts';

test('a holder retains what it dominates, even where the shortest path comes from elsewhere', () => {
  // Object 3 is the holder's own. No holder leads to 1 and 2, 5 is shared, and 6 is a thread that has 7.
  const dominator = [0, 4, 1, 0, 3, 0, 3, 6];
  const charges = Int32Array.of(0, 0, 0, 1, 1, 1, 0, 0);
  const heap = {
    sites: [{ category: 'constructor' }, { category: 'thread' }],
    site: () => Int32Array.of(0, 0, 0, 0, 0, 0, 1, 0),
    dominatorOf: (object: number) => dominator[object],
  };
  const retained = retainedCharges(heap, [{ objects: [3], byDominators: false }], charges);
  expect([...retained]).toEqual([0, 1, 1, 1, 1, 0, 0, 0]);
});
