import type { Finding, SeriesPoints, TimeRange } from '../../../shared/contract.ts';
import { formatBytes, formatDuration, formatShare } from '../../../shared/text/format.ts';
import { code } from '../../../shared/text/names.ts';
import type { StoredTimeline } from '../../models/timeline.ts';
import { bandsIn, chartOf } from '../timeline/bands.ts';
import { indexOfMost } from '../timeline/pixels.ts';
import { pointsOf } from '../timeline/series.ts';
import { at, fact } from './evidence.ts';

const MIN_BYTES = 1_000_000;
/** Of the heap's peak. */
const MIN_SHARE = 0.1;
/** Of the least rise. A steady one has a higher mean, and a thousand bands at most can have as much. */
const MIN_MEAN = 0.01;
const MAX_CENSUSES = 2000;
/** A rise is cut into parts, each of which must lie above the one before. */
const PARTS = 6;
/** The slowest step from part to part, against the whole rise. */
const MIN_PACE = 0.2;
/** Of the points: how many must come before the peak, and how many may stay near it afterwards. */
const MIN_BEFORE_PEAK = 0.7;
const MAX_LEVEL = 0.15;
/** Of the run. */
const MIN_LENGTH = 0.35;

export interface Rise extends TimeRange {
  from: number;
  to: number;
  /** Most of it was gone at the last point. */
  isFreed: boolean;
}

/** Goes by each part's lowest point, so that memory that is used and freed again and again does not count. */
function isSteady({ time, value }: SeriesPoints, first: number, last: number, minBytes: number): boolean {
  const count = last - first + 1;
  if (count < PARTS) return false;
  const edge = (part: number): number => first + Math.floor((count * part) / PARTS);
  const floors = Array.from({ length: PARTS }, (_, part) =>
    indexOfMost(value, [edge(part), edge(part + 1)], -1),
  );
  const pace = (from: number, to: number): number => (value[to] - value[from]) / (time[to] - time[from]);
  const [low, high] = [floors[0], floors[PARTS - 1]];
  const isLarge = value[high] - value[low] >= minBytes / 2;
  return (
    isLarge && floors.slice(1).every((floor, part) => pace(floors[part], floor) >= MIN_PACE * pace(low, high))
  );
}

/** A rise that lasts much of the run and does not level off. */
function steadyRise(points: SeriesPoints, duration: number, minBytes: number): Rise | null {
  const { time, value } = points;
  const peak = indexOfMost(value, [0, value.length]);
  if (peak < MIN_BEFORE_PEAK * (value.length - 1)) return null;
  const level = value.subarray(peak + 1).filter((later) => later > value[peak] * 0.8).length;
  if (level > Math.max(1, MAX_LEVEL * value.length)) return null;
  // A leak can begin late.
  for (const first of [0, peak >> 2, peak >> 1]) {
    const isLong = time[peak] - time[first] >= MIN_LENGTH * duration;
    if (!isLong || value[peak] - value[first] < minBytes || !isSteady(points, first, peak, minBytes))
      continue;
    const isFreed = value[value.length - 1] < value[peak] / 2;
    return { start: time[first], end: time[peak], from: value[first], to: value[peak], isFreed };
  }
  return null;
}

function findingOf(
  rise: Rise,
  band: number | null,
): Omit<Finding, 'title' | 'remedy' | 'evidence' | 'location'> {
  const { start, end, from, to, isFreed } = rise;
  const pace = formatBytes(((to - from) * 1e9) / (end - start));
  const after = isFreed
    ? 'Most of it was freed only near the end, so a longer run or a larger input would need more.'
    : 'It had not levelled off when the run ended.';
  return {
    kind: 'leak',
    rule: 'steady-growth',
    text: `It rose from ${formatBytes(from)} at ${formatDuration(start)} to ${formatBytes(to)} at ${formatDuration(end)}, about ${pace} a second. ${after}`,
    bytes: to - from,
    subject: null,
    deadlock: null,
    timeline: { range: { start, end }, band },
  };
}

const THUNK_REMEDY =
  "Force the value where it is stored: use `foldl'`, `modifyIORef'` or `Data.Map.Strict`, or make the field strict.";
const DATA_REMEDY =
  'If the program should not need all of it at once, find what holds it: take a snapshot of the process late in a run and look at these objects’ retainers.';

function growingBands(timeline: StoredTimeline, duration: number): Finding[] {
  const totals = timeline.column('censusBytes');
  const minBytes = Math.max(MIN_BYTES, MIN_SHARE * totals[indexOfMost(totals, [0, totals.length])]);
  const large = bandsIn(timeline).filter(({ peak, mean }) => peak >= minBytes && mean >= MIN_MEAN * minBytes);
  const bands = large.sort((a, b) => b.peak - a.peak);
  const length = Math.min(totals.length, MAX_CENSUSES);
  const censuses = Int32Array.from({ length }, (_, step) =>
    Math.round((step * (totals.length - 1)) / Math.max(1, length - 1)),
  );
  const { time, total, bytes } = chartOf(
    timeline,
    censuses,
    bands.map(({ band }) => band),
  );
  return bands.flatMap((band, place) => {
    const rise = steadyRise({ time, value: bytes[place] }, duration, minBytes);
    if (!rise) return [];
    const share = formatShare(rise.to, total[time.lastIndexOf(rise.end)]);
    return {
      ...findingOf(rise, band.band),
      title: `${code(band.name)} grows steadily, to ${formatBytes(rise.to)}.`,
      evidence: [
        fact(`At its peak, ${code(band.name)}${at(band.location)} is ${share} of the heap.`, band, null),
      ],
      remedy: band.category === 'thunk' ? THUNK_REMEDY : DATA_REMEDY,
      location: band.location,
      locationLabel: band.location && 'the growing band’s line',
    };
  });
}

function growingWhole(points: SeriesPoints, duration: number, remedy: string): Finding[] {
  const peak = points.value[indexOfMost(points.value, [0, points.value.length])];
  const rise = steadyRise(points, duration, Math.max(MIN_BYTES, 2 * MIN_SHARE * peak));
  if (!rise) return [];
  const title = `The live heap grows steadily, to ${formatBytes(rise.to)}.`;
  return [{ ...findingOf(rise, null), title, evidence: [], remedy, location: null }];
}

/** The bands that grow, or failing that the heap as a whole. */
export function findSteadyGrowth(timeline: StoredTimeline): Finding[] {
  const [{ duration, breakdown }] = timeline.rows('timeline');
  if (breakdown) {
    const bands = growingBands(timeline, duration);
    const whole = { time: timeline.column('censusTime'), value: timeline.column('censusBytes') };
    const remedy = 'No one band explains it. Sort the bands by growth, or divide the heap another way.';
    return bands.length > 0 ? bands : growingWhole(whole, duration, remedy);
  }
  const live = timeline.rows('series').findIndex(({ role }) => role === 'live');
  const remedy = 'Record a heap profile, or take a snapshot late in a run, to see what grows.';
  return live < 0 ? [] : growingWhole(pointsOf(timeline, live), duration, remedy);
}
