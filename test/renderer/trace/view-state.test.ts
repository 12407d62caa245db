import { expect, test } from 'vitest';
import { addTransform, removeTransform } from '../../../renderer/profile/transforming.ts';
import { savedView, viewState } from '../../../renderer/trace/view-state.ts';

test('a view survives JSON, and one that lacks later fields still restores', () => {
  const state = viewState.parse({ view: 'profile', range: { start: 5, end: 9 } });
  addTransform(state, { kind: 'drop', name: 'gc', id: 'gc\n' });
  state.graphs.heaviest.zoom = ['main\n'];
  expect(savedView.parse(JSON.parse(JSON.stringify({ ...state, version: 1 })))).toEqual({
    ...state,
    version: 1,
  });
  expect(savedView.parse({ version: 1, graphs: { time: { search: 'x' } } }).graphs.retained.zoom).toEqual([]);
});

test.each([
  null,
  {},
  { version: 2 },
  { version: 1, view: 'elsewhere' },
  { version: 1, range: { start: 9, end: 5 } },
  { version: 1, graphs: { time: { viewport: { from: 0.5, to: 0.5 } } } },
  { version: 1, profile: { transforms: [{ kind: 'focus', name: 7 }] } },
])('%j is no saved view', (value) => {
  expect(savedView.safeParse(value).success).toBe(false);
});

test.each([
  ['focus', ['b', 'c', 'b', 'd']],
  ['merge', ['a', 'c', 'd']],
  ['collapse-recursion', ['a', 'b', 'd']],
] as const)('the selection follows its node through %s', (kind, path) => {
  const state = viewState.parse({
    graphs: { heaviest: { zoom: ['a'], selected: ['a', 'b', 'c', 'b', 'd'] } },
  });
  addTransform(state, { kind, name: 'b', id: 'b' });
  expect(state.graphs.heaviest).toMatchObject({ zoom: [], selected: path });
  removeTransform(state, -1);
  expect(state.profile.transforms).toEqual([]);
});
