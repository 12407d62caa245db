import { expect, test } from 'vitest';
import { classify } from '../../../main/analysis/census.ts';
import { plainSite } from '../../../main/models/heap.ts';

test('a type that several modules build is shown with none', () => {
  const site = (name: string, module: string) => ({ ...plainSite(name), module });
  const sites = [
    site('thunk', 'A'),
    site('Cell', 'A'),
    site('thunk', 'B'),
    site('Cell', 'A'),
    site('thunk', 'A'),
  ];
  expect(classify(sites, 'type').rows.map(({ name, module }) => [name, module])).toEqual([
    ['thunk', null],
    ['Cell', 'A'],
  ]);
});
