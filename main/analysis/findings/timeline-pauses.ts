import type { Finding, Pause } from '../../../shared/contract.ts';
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatShare,
  plural,
} from '../../../shared/text/format.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { firstIndexes, gathered } from '../../models/columns.ts';
import type { PauseColumns, StoredTimeline } from '../../models/timeline.ts';
import { pauseFigures, pausesOf } from '../timeline/pauses.ts';
import { fact } from './evidence.ts';

/** People notice a delay from about here. */
const LONG_PAUSE = 100e6;
const SHOWN_PAUSES = 3;
const MAX_PAUSED_SHARE = 1 / 3;
/** Less than this in all is not worth tuning. */
const MIN_PAUSED = 250e6;
/** In bytes for each nanosecond. A collector that copies more slowly was waiting, not working. */
const SLOW_COPYING = 0.02;

const BASE = { kind: 'gc', bytes: null, location: null, subject: null, deadlock: null } as const;

/** A census of the heap forces a full collection, which the program would not have had without it. */
function ownPauses(timeline: StoredTimeline): PauseColumns {
  const all = pausesOf(timeline);
  const censuses = timeline.column('censusTime');
  const kept = firstIndexes(all.pauseStart.length).filter((pause) => {
    const next = firstIndex(censuses.length, (census) => censuses[census] >= all.pauseStart[pause]);
    return next === censuses.length || censuses[next] > all.pauseEnd[pause];
  });
  return {
    pauseStart: gathered(all.pauseStart, kept),
    pauseEnd: gathered(all.pauseEnd, kept),
    pauseGeneration: gathered(all.pauseGeneration, kept),
    pauseCopied: gathered(all.pauseCopied, kept),
  };
}

const lengthOf = ({ start, end }: Pause): number => end - start;
const pausedTime = ({ pauseStart, pauseEnd }: PauseColumns): number =>
  pauseEnd.reduce((sum, end, pause) => sum + end - pauseStart[pause], 0);

function pauseText(pause: Pause): string {
  const { start, generation, copied } = pause;
  const what = generation === null ? '' : `, collecting generation ${generation}`;
  return `${formatDuration(lengthOf(pause))} at ${formatDuration(start)}${what}${copied === null ? '' : `, copied ${formatBytes(copied)}`}.`;
}

export function findPauses(timeline: StoredTimeline): Finding[] {
  const [{ duration, breakdown, advice }] = timeline.rows('timeline');
  const own = ownPauses(timeline);
  const { pauses, generations, longestPauses } = pauseFigures(own, { start: 0, end: duration });
  const note = breakdown ? ' Pauses that took a census of the heap are left out.' : '';
  const findings: Finding[] = [];

  const [longest] = longestPauses;
  if (pauses.longest >= LONG_PAUSE) {
    const count = own.pauseEnd.filter((end, pause) => end - own.pauseStart[pause] >= LONG_PAUSE).length;
    const isWaiting = longest.copied !== null && longest.copied < lengthOf(longest) * SLOW_COPYING;
    const shown = longestPauses.filter((pause) => lengthOf(pause) >= LONG_PAUSE).slice(0, SHOWN_PAUSES);
    findings.push({
      ...BASE,
      rule: 'long-pauses',
      title: `Garbage collection stopped the program for up to ${formatDuration(pauses.longest)}.`,
      text: `${plural(count, 'pause')} of ${formatCount(pauses.count)} took ${formatDuration(LONG_PAUSE)} or more, and the median is ${formatDuration(pauses.median)}.${note}`,
      evidence: shown.map((pause) => fact(pauseText(pause), null, null)),
      remedy: isWaiting
        ? `The longest copied little, so check whether the machine was busy, swapping or limiting the process’s CPU time. ${advice?.stalls ?? ''}`.trim()
        : `Full collections take as long as there is live data, so keep less of it. ${advice?.pauses ?? ''}`.trim(),
      timeline: { range: { start: longest.start, end: longest.end }, band: null },
    });
  }

  const runTime = duration - (pausedTime(pausesOf(timeline)) - pauses.total);
  if (pauses.total >= MIN_PAUSED && pauses.total > runTime * MAX_PAUSED_SHARE) {
    findings.push({
      ...BASE,
      rule: 'low-productivity',
      title: `Garbage collection took ${formatShare(pauses.total, runTime)} of the time.`,
      text: `The program was stopped for ${formatDuration(pauses.total)} of ${formatDuration(runTime)}, in ${plural(pauses.count, 'pause')}.${note}`,
      evidence: generations.map(({ generation, count, total }) =>
        fact(`Generation ${generation}: ${formatDuration(total)} in ${plural(count, 'pause')}.`, null, null),
      ),
      remedy:
        `Keep less data alive, or give the collector more room so that it runs less often. ${advice?.productivity ?? ''}`.trim(),
      timeline: { range: { start: 0, end: duration }, band: null },
    });
  }
  return findings;
}
