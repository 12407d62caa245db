import { expect, test } from 'vitest';
import { NameTree, withoutPendingUpdates } from '../../../main/analysis/compare/name-tree.ts';
import { plainName } from '../../../shared/text/names.ts';

/** A chain of groups, each of 10 bytes. */
function keysOf(...steps: [name: string, category: string, count: number][]) {
  const groups = [['All roots', 'root', 0], ...steps].map(([name, category, count], at, all) => ({
    parent: at - 1,
    name: plainName(name as string, category as never),
    count,
    self: 10,
    total: 10 * (all.length - at),
  }));
  return new NameTree(withoutPendingUpdates(groups as never)).name.map(({ name }) => name);
}

test('a variable that was caught in an update has its data in the same place', () => {
  const [variable, data] = [
    ['IORef', 'mutable', 1],
    ['Map.Bin', 'collection', 500],
  ] as never[];
  expect(keysOf(variable, ['selector', 'thunk', 1], ['tuple (,)', 'data', 1], data)).toEqual(
    keysOf(variable, data),
  );
  expect(keysOf(variable, ['thunk count', 'thunk', 900], data)).toContain('thunk count');
});
