import type { SeriesPoints, TimeRange, TimeWindow } from '../../../shared/contract.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { gathered } from '../../models/columns.ts';
import type { StoredTimeline } from '../../models/timeline.ts';
import { indexesIn, indexOfMost, Pixels } from './pixels.ts';

export function pointsOf(timeline: StoredTimeline, series: number): SeriesPoints {
  const all = timeline.rows('series');
  if (!(series in all)) throw new RangeError(`This trace has no series ${series}.`);
  const from = all.slice(0, series).reduce((sum, { points }) => sum + points, 0);
  const to = from + all[series].points;
  return {
    time: timeline.column('pointTime').subarray(from, to),
    value: timeline.column('pointValue').subarray(from, to),
  };
}

export function heapPoints(timeline: StoredTimeline, range: TimeRange): SeriesPoints {
  const roles = timeline.rows('series').map(({ role }) => role);
  const series = roles.indexOf(roles.includes('live') ? 'live' : 'heap-size');
  const censuses = { time: timeline.column('censusTime'), value: timeline.column('censusBytes') };
  const { time, value } = censuses.time.length > 0 || series < 0 ? censuses : pointsOf(timeline, series);
  const inside = indexesIn(time, range);
  return { time: time.slice(...inside), value: value.slice(...inside) };
}

export function thinned({ time, value }: SeriesPoints, window: TimeWindow): SeriesPoints {
  const kept = new Pixels(window).pick(time, (group) =>
    [...new Set([indexOfMost(value, group, -1), indexOfMost(value, group)])].sort((a, b) => a - b),
  );
  return { time: gathered(time, kept), value: gathered(value, kept) };
}

/** What a running total gained at its points in a range. */
export function gainIn({ time, value }: SeriesPoints, { start, end }: TimeRange): number {
  const before = firstIndex(time.length, (at) => time[at] >= start) - 1;
  const last = firstIndex(time.length, (at) => time[at] > end) - 1;
  return last > before ? value[last] - (before < 0 ? 0 : value[before]) : 0;
}
