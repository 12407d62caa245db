// Each query against a plain loop over what was put in.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NONE } from '../../../../main/models/timeline.ts';
import { SPAN_KINDS } from '../../../../shared/contract/timeline.ts';
import { block, logOf, message, running } from '../../../fixtures/eventlog.ts';
import { ALL } from '../../engine/traces.ts';
import { openedBytes } from '../../formats/eventlog/open.ts';
import { addCensuses, timelineOf } from './in-memory.ts';

const RUNS = { seed: 6, numRuns: 150 };
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const many = <Item>(item: fc.Arbitrary<Item>, maxLength: number) =>
  fc.array(item, { maxLength, size: 'max' });
const windows = (last: number) =>
  fc
    .tuple(fc.nat(last), fc.integer({ min: 1, max: last }), fc.integer({ min: 1, max: 40 }))
    .map(([start, length, width]) => ({ start, end: start + length, width }));
const overlap = (a, b) => Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
const isIn = (time: number, { start, end }) => time >= start && time <= end;

/** Stretches of time that follow each other, each with a number up to 2. */
const stretches = many(fc.tuple(fc.nat(6), fc.integer({ min: 1, max: 9 }), fc.nat(2)), 400).map((steps) => {
  let time = 0;
  return steps.map(([gap, length, kind]) => ({ start: (time += gap), end: (time += length), kind }));
});

test('a track’s times are exact for any range, and its pixels add up to them', async () => {
  await fc.assert(
    fc.property(stretches, stretches, windows(2000), (first, second, window) => {
      const { queries } = timelineOf(({ spans }) => {
        const all = [first, second].flatMap((own, track) => own.map((span) => ({ ...span, track })));
        for (const name of 'ab') spans.addTrack(name);
        for (const { track, kind, start, end } of all.sort((a, b) => a.end - b.end))
          spans.add(track, kind, start, end, NONE);
      });
      const pixel = (window.end - window.start) / window.width;
      [first, second].forEach((own, track) => {
        const { shares, spans } = queries.trackActivity({ ...window, track });
        SPAN_KINDS.forEach((name, kind) => {
          const time = sum(own.filter((span) => span.kind === kind).map((span) => overlap(span, window)));
          expect(queries.timelineFigures(window).tracks[track][name]).toBe(time);
          expect(sum([...shares[name]]) * pixel).toBeCloseTo(time, 1);
        });
        const startsOver = (pixels: number) =>
          own.filter((span) => overlap(span, window) >= pixels * pixel).map(({ start }) => start);
        expect(spans.map(({ start }) => start)).toEqual(expect.arrayContaining(startsOver(3.001)));
        expect(startsOver(2.999)).toEqual(expect.arrayContaining(spans.map(({ start }) => start)));
      });
    }),
    RUNS,
  );
});

test('pause figures are those of the pauses that touch a range, and the longest is always drawn', async () => {
  await fc.assert(
    fc.property(stretches, windows(1000), (all, window) => {
      const { queries } = timelineOf((builder) =>
        all.forEach(({ start, end, kind }) => builder.addPause(start, end, kind, NONE)),
      );
      const own = all.filter(({ start, end }) => end >= window.start && start <= window.end);
      const lengths = own.map(({ start, end }) => end - start).sort((a, b) => b - a);
      const { pauses, generations, longestPauses } = queries.timelineFigures(window);
      expect(pauses).toMatchObject({
        count: own.length,
        total: sum(own.map((pause) => overlap(pause, window))),
        longest: lengths[0] ?? 0,
        median: lengths[lengths.length >> 1] ?? 0,
      });
      expect(longestPauses.map(({ start, end }) => end - start)).toEqual(lengths.slice(0, 10));
      for (const { generation, count } of generations)
        expect(count).toBe(own.filter(({ kind }) => kind === generation).length);
      const drawn = queries.pauses(window);
      expect(drawn.length).toBeLessThanOrEqual(window.width + 1);
      expect(Math.max(0, ...drawn.map(({ start, end }) => end - start))).toBe(pauses.longest);
    }),
    RUNS,
  );
});

test('bands have the figures of the censuses in a range, and thinning keeps the extremes', async () => {
  const names = ['a', 'b', 'c'];
  const sizes = fc.array(fc.oneof(fc.constant(0), fc.nat(1000)), { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.property(many(sizes, 80), windows(400), (all, window) => {
      const censuses = all.map((bytes, at): [number, number[]] => [at * 7, bytes]);
      const { queries } = timelineOf((builder) => {
        addCensuses(builder, censuses);
        const series = builder.addSeries('Live', 'live');
        for (const [time, bytes] of [...censuses, [9999, [0]] as const])
          builder.addPoint(series, time, bytes[0]);
      }, names);
      const inside = censuses.filter(([time]) => isIn(time, window));
      const expected = names.flatMap((id, band) => {
        const own = inside.map(([, bytes]) => bytes[band]);
        return sum(own) > 0
          ? {
              id,
              peak: Math.max(...own),
              mean: Math.round(sum(own) / own.length),
              first: own[0],
              last: own.at(-1),
            }
          : [];
      });
      expect(queries.bands({ ...ALL, range: window, sort: 'name' }).rows).toMatchObject(expected);

      const chart = queries.bandChart({ ...window, bands: [2, 0] });
      expect(chart.time.length).toBeLessThanOrEqual(window.width + 2);
      chart.time.forEach((time, at) =>
        expect([chart.bytes[0][at], chart.bytes[1][at]]).toEqual([all[time / 7][2], all[time / 7][0]]),
      );
      const points = queries.seriesPoints({ ...window, series: 0 });
      expect(points.time.length).toBeLessThanOrEqual(2 * window.width + 2);
      if (inside.length === 0) return;
      expect([...chart.total]).toContain(Math.max(...inside.map(([, bytes]) => sum(bytes))));
      for (const extreme of [Math.min, Math.max])
        expect([...points.value]).toContain(extreme(...inside.map(([, bytes]) => bytes[0])));
    }),
    RUNS,
  );
});

test('a band’s growth is the rise of its line', () => {
  const censuses = [0, 1, 3, 10].map((time): [number, number[]] => [time, [5 + 3 * time, 40 - 4 * time, 7]]);
  const { queries } = timelineOf((builder) => addCensuses(builder, censuses), ['up', 'down', 'level']);
  expect(queries.bands({ ...ALL, sort: 'growth' }).rows.map(({ id, growth }) => [id, growth])).toEqual([
    ['up', 30],
    ['level', 0],
    ['down', -40],
  ]);
});

test('a search finds the events that have the text, page by page', async () => {
  const kinds = ['Message', 'Lab'];
  const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(...'abABрРЀ.😀'), maxLength });
  const events = many(
    fc.record({ kind: fc.nat(1), track: fc.nat(1), thread: fc.nat(2), text: fc.option(text(8)) }),
    60,
  );
  const filters = fc.record(
    { text: text(3), kinds: fc.subarray([0, 1]), track: fc.nat(1), range: windows(40) },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.property(events, filters, fc.nat(6), (all, filter, offset) => {
      const { queries } = timelineOf((builder) => {
        for (const name of kinds) builder.events.addKind(name, 'message');
        builder.threadLabels.set(2, 'bb');
        all.forEach((event, time) => {
          builder.events.add(time, event.kind, event.track, event.thread, 0);
          if (event.text !== null) builder.events.setText(event.text);
        });
      });
      const has = (own: string | null) => own?.toLowerCase().includes((filter.text ?? '').toLowerCase());
      const expected = all
        .map((event, time) => ({ ...event, time }))
        .filter(({ text, kind, thread }) => has(text) || has(kinds[kind]) || (thread === 2 && has('bb')))
        .filter(
          ({ kind, track, time }) =>
            (filter.kinds?.includes(kind) ?? true) &&
            (filter.track ?? track) === track &&
            (!filter.range || isIn(time, filter.range)),
        )
        .map(({ time, text }) => ({ time, text }));
      expect(queries.events({ ...filter, offset, limit: 5 })).toMatchObject({
        total: expected.length,
        rows: expected.slice(offset, offset + 5),
      });
    }),
    { ...RUNS, numRuns: 500 },
  );
});

test('a log of several stored chunks is searched and paged across them', async () => {
  const requests = Array.from({ length: 50_000 }, (_, at) => [
    message(1 + at * 10, `request ${at} of many`),
    ...running(at % 5, 2 + at * 10, 6 + at * 10),
  ]);
  const trace = await openedBytes(logOf(block(0, requests.flat())));
  const page = trace.events({ text: 'OF MANY', offset: 10_000, limit: 25_000 });
  expect(page.total).toBe(50_000);
  expect(page.rows.filter(({ text }, at) => text !== `request ${10_000 + at} of many`)).toEqual([]);
  expect(trace.events({ text: 'thread 3', offset: 0, limit: 0 }).total).toBe(20_000);
  expect(trace.timelineFigures({ start: 100_000, end: 400_000 }).tracks[0].running).toBe(30_000 * 4);
});
