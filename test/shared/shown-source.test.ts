import { expect, test } from 'vitest';
import { sourceOf } from '../../shared/source/shown-source.ts';

const at = (line: number): any => ({ line });
const path: any[] = [
  { name: 'worker', location: at(1) },
  { name: 'Server', location: at(2) },
  { name: 'TVar', location: null },
];
const summary: any = { name: 'Map.Bin', location: null, sites: [] };

test('prefers the selection’s own source', () => {
  expect(sourceOf({ ...summary, sites: [{ location: at(7) }] }, path)).toEqual({ location: at(7) });
});

test('falls back on the nearest holder, and says so', () => {
  expect(sourceOf(summary, path)).toEqual({
    location: at(2),
    note: expect.stringContaining('This is Server'),
  });
  expect(sourceOf(summary, [])).toEqual({ location: null });
});
