import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { panned, showing, surroundings, viewportAt, zoomed } from '../../../renderer/flame/viewport.ts';
import { SEEDED } from '../../main/analysis/graphs.ts';

const anyShare = fc.double({ min: 0, max: 1, noNaN: true });
const anyViewport = fc.tuple(anyShare, anyShare).map(([from, width]) => viewportAt(from, width));

test('no move leaves the graph, and the boxes fetched cover the view', async () => {
  await fc.assert(
    fc.property(
      anyViewport,
      fc.double({ min: 0.01, max: 9, noNaN: true }),
      anyShare,
      (start, factor, pivot) => {
        for (const viewport of [
          zoomed(start, factor, pivot),
          panned(start, factor),
          panned(start, -factor),
        ]) {
          const { from, to } = surroundings(viewport);
          expect(viewport.from).toBeLessThan(viewport.to);
          const edges = [0, from, viewport.from, viewport.to, to, 1];
          expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        }
      },
    ),
    SEEDED,
  );
});

test('zooms round the pointer', () => {
  expect(zoomed({ from: 0.5, to: 1 }, 0.5, 0.25)).toEqual({ from: 0.5625, to: 0.8125 });
});

test('brings a span into view only if it is out of it, or too narrow', () => {
  const view = { from: 0, to: 0.25 };
  expect(showing(view, { from: 0.2, to: 0.3 }, 0.01)).toBe(view);
  expect(showing(view, { from: 0.5, to: 0.625 }, 0.01)).toEqual({ from: 0.4375, to: 0.6875 });
  const closer = showing(view, { from: 0.1, to: 0.1001 }, 0.01);
  expect([closer.from < 0.1, closer.to > 0.1001, closer.to - closer.from < 0.01]).toEqual([true, true, true]);
});
