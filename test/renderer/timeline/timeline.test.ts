import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  fitted,
  lengthOf,
  multiplesIn,
  roundStep,
  SHORTEST_VIEW,
  timeAt,
  xOf,
  zoomed,
} from '../../../renderer/timeline/scale.ts';
import {
  interpolated,
  layerAt,
  nearest,
  upperEdges,
  valuesAcross,
} from '../../../renderer/timeline/stacking.ts';
import { formatRange, formatTime } from '../../../renderer/timeline/time-text.ts';

const SEEDED = { seed: 7 };
const UNITS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };
const time = fc.integer({ min: 0, max: 2 ** 45 });
const range = fc
  .tuple(time, fc.integer({ min: SHORTEST_VIEW, max: 2 ** 45 }))
  .map(([start, length]) => ({ start, end: start + length }));

describe('the scale', () => {
  test('a fitted range lies in the run, and keeps its length if it can', async () => {
    await fc.assert(
      fc.property(range, time, (wanted, duration) => {
        const shown = fitted(wanted, duration);
        const whole = Math.max(duration, SHORTEST_VIEW);
        expect(shown.start).toBeGreaterThanOrEqual(0);
        expect(shown.end).toBeLessThanOrEqual(whole);
        expect(lengthOf(shown)).toBe(Math.min(lengthOf(wanted), whole));
        if (wanted.end <= whole) expect(shown).toEqual(wanted);
      }),
      SEEDED,
    );
  });

  test('a moment is widened around itself', () => {
    expect(fitted({ start: 500, end: 500 }, 1000)).toEqual({ start: 450, end: 550 });
  });

  test('zooming keeps its anchor under the pointer, even at the closest', async () => {
    await fc.assert(
      fc.property(
        range,
        fc.integer({ min: 0, max: 800 }),
        fc.constantFrom(0.01, 0.6, 1.6),
        (before, x, factor) => {
          const anchor = timeAt({ ...before, width: 800 }, x);
          const after = zoomed(before, factor, anchor);
          expect(Math.abs(xOf({ ...after, width: 800 }, anchor) - x)).toBeLessThan(0.5);
          expect(lengthOf(after)).toBeGreaterThan(SHORTEST_VIEW - 0.1);
        },
      ),
      SEEDED,
    );
  });

  test('ticks are round', () => {
    expect([0, 1, 1.1, 30, 500, 501, 2e9].map(roundStep)).toEqual([1, 1, 2, 50, 500, 1000, 2e9]);
    expect(multiplesIn({ start: 15, end: 60 }, 20)).toEqual([20, 40, 60]);
    expect(multiplesIn({ start: 21, end: 39 }, 20)).toEqual([]);
  });
});

describe('times in words', () => {
  test('examples', () => {
    expect([
      formatTime(1.5e9, 5e8),
      formatTime(38_500_000, 1000),
      formatTime(0, 2e7, 9e7),
      formatTime(850, 1),
    ]).toEqual(['1.5 s', '38.500 ms', '0 ms', '850 ns']);
    expect(formatRange({ start: 7.4e8, end: 1.54e9 })).toBe('0.74 s – 1.54 s');
  });

  test('every tick reads back as its time, at any zoom', async () => {
    await fc.assert(
      fc.property(range, (view) => {
        const step = roundStep(lengthOf(view) / 8);
        for (const tick of multiplesIn(view, step)) {
          const [figure, unit] = formatTime(tick, step, view.end).split(' ');
          expect(Math.round(Number(figure) * UNITS[unit])).toBe(tick);
        }
      }),
      SEEDED,
    );
  });
});

describe('stacked bands', () => {
  const times = Float64Array.of(10, 20, 40);
  const edges = upperEdges({
    time: times,
    total: Float64Array.of(10, 40, 40),
    bytes: [Float64Array.of(0, 20, 5), Float64Array.of(4, 10, 0)],
  });

  test('each lies on the one before, and the rest on them all', () => {
    expect(edges.map((edge) => [...edge])).toEqual([
      [0, 20, 5],
      [4, 30, 5],
      [10, 40, 40],
    ]);
  });

  test('a point is in the band that is drawn there, between censuses too', () => {
    expect([9, 11, 18, 26].map((bytes) => layerAt(times, edges, 15, bytes)?.layer)).toEqual([
      0,
      1,
      2,
      undefined,
    ]);
    expect(layerAt(times, edges, 39, 1)).toEqual({ layer: 0, census: 2 });
    expect([9, 41].map((outside) => layerAt(times, edges, outside, 1))).toEqual([null, null]);
  });

  test('a single census fills the chart, and none leaves it empty', () => {
    expect(layerAt(Float64Array.of(5), [Float64Array.of(8)], 99, 7)).toEqual({ layer: 0, census: 0 });
    expect(layerAt(new Float64Array(0), [new Float64Array(0)], 0, 0)).toBeNull();
  });

  test('an edge is followed through its turns', () => {
    expect(valuesAcross([0, 10, 20], [0, 100, 0], 5, 18)).toEqual([50, 100, 20]);
    expect([-5, 25].map((x) => interpolated([0, 20], [3, 4], x))).toEqual([3, 4]);
  });

  test('no census is nearer than the nearest', async () => {
    await fc.assert(
      fc.property(fc.array(fc.nat(100), { minLength: 1 }), fc.nat(100), (some, wanted) => {
        const sorted = some.sort((a, b) => a - b);
        const distances = sorted.map((one) => Math.abs(one - wanted));
        expect(distances[nearest(sorted, wanted)]).toBe(Math.min(...distances));
      }),
      SEEDED,
    );
  });
});
