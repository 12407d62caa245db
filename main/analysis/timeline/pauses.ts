import type {
  Pause,
  PauseFigures,
  TimelineFigures,
  TimeRange,
  TimeWindow,
} from '../../../shared/contract.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { FloatList } from '../../models/columns.ts';
import { NONE, type PauseColumns, type StoredTimeline } from '../../models/timeline.ts';
import { type Indexes, Pixels } from './pixels.ts';

const LONGEST_COUNT = 10;

export const pausesOf = (timeline: StoredTimeline): PauseColumns => ({
  pauseStart: timeline.column('pauseStart'),
  pauseEnd: timeline.column('pauseEnd'),
  pauseGeneration: timeline.column('pauseGeneration'),
  pauseCopied: timeline.column('pauseCopied'),
});

function pauseAt({ pauseStart, pauseEnd, pauseGeneration, pauseCopied }: PauseColumns, at: number): Pause {
  const known = (value: number): number | null => (value === NONE ? null : value);
  return {
    start: pauseStart[at],
    end: pauseEnd[at],
    generation: known(pauseGeneration[at]),
    copied: known(pauseCopied[at]),
  };
}

function touching({ pauseStart, pauseEnd }: PauseColumns, { start, end }: TimeRange): Indexes {
  const from = firstIndex(pauseEnd.length, (at) => pauseEnd[at] >= start);
  return [
    from,
    Math.max(
      from,
      firstIndex(pauseStart.length, (at) => pauseStart[at] > end),
    ),
  ];
}

/** Longest first; of equal ones, the earlier. */
function longestOf(pauses: PauseColumns, [from, to]: Indexes, count: number): Pause[] {
  const lengthAt = (at: number): number => pauses.pauseEnd[at] - pauses.pauseStart[at];
  const best: number[] = [];
  for (let at = from; at < to; at++) {
    if (best.length === count && lengthAt(at) <= lengthAt(best[count - 1])) continue;
    best.splice(
      firstIndex(best.length, (place) => lengthAt(best[place]) < lengthAt(at)),
      0,
      at,
    );
    if (best.length > count) best.pop();
  }
  return best.map((at) => pauseAt(pauses, at));
}

export function pausesToDraw(pauses: PauseColumns, window: TimeWindow): Pause[] {
  const [from, to] = touching(pauses, window);
  const begunBefore = from < to && pauses.pauseStart[from] < window.start;
  return [
    ...(begunBefore ? [pauseAt(pauses, from)] : []),
    ...new Pixels(window).groups(pauses.pauseStart).flatMap((group) => longestOf(pauses, group, 1)),
  ];
}

interface Tally {
  lengths: FloatList;
  total: number;
}

function figuresOf({ lengths, total }: Tally): PauseFigures {
  const sorted = lengths.toColumn().sort();
  const rank = (share: number): number =>
    sorted.length > 0 ? sorted[Math.ceil(sorted.length * share) - 1] : 0;
  return { count: sorted.length, total, median: rank(0.5), p99: rank(0.99), longest: rank(1) };
}

export function pauseFigures(
  pauses: PauseColumns,
  range: TimeRange,
): Pick<TimelineFigures, 'pauses' | 'generations' | 'longestPauses'> {
  const { pauseStart, pauseEnd, pauseGeneration } = pauses;
  const [from, to] = touching(pauses, range);
  const all: Tally = { lengths: new FloatList(), total: 0 };
  const byGeneration: (Tally | undefined)[] = [];
  const count = (tally: Tally, at: number): void => {
    tally.lengths.push(pauseEnd[at] - pauseStart[at]);
    tally.total += Math.min(pauseEnd[at], range.end) - Math.max(pauseStart[at], range.start);
  };
  for (let at = from; at < to; at++) {
    count(all, at);
    if (pauseGeneration[at] !== NONE)
      count((byGeneration[pauseGeneration[at]] ??= { lengths: new FloatList(), total: 0 }), at);
  }
  return {
    pauses: figuresOf(all),
    generations: byGeneration.flatMap((tally, generation) =>
      tally ? { generation, ...figuresOf(tally) } : [],
    ),
    longestPauses: longestOf(pauses, [from, to], LONGEST_COUNT),
  };
}
