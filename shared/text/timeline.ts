// The timeline's figures in words, for the window and the terminal.
import type { TimelineEvent, TimelineFigures, TimelineOverview } from '../contract.ts';
import { formatBytes, formatDuration, formatShare, plural } from './format.ts';

/** A few sentences on the run, or on the range that `figures` are of. */
export function timelineSentences(overview: TimelineOverview, figures: TimelineFigures): string[] {
  const { duration, events, tracks, heapProfile, series } = overview;
  const { start, end, pauses, allocated } = figures;
  const isWhole = start === 0 && end === duration;
  const live = series.find(({ role }) => role === 'live');
  // Where the pauses are all that was read, their count is not that of the file's events.
  const recorded = events > pauses.count ? `, with ${plural(events, 'event')}` : '';
  const busy = figures.tracks.reduce((sum, { running }) => sum + running, 0) / (end - start);
  const sentences = [
    isWhole
      ? `It covers ${formatDuration(duration)}${recorded}.`
      : `From ${formatDuration(start)} to ${formatDuration(end)}, of ${formatDuration(duration)}.`,
    busy > 0 && tracks.length > 1 && `On average ${busy.toFixed(1)} of ${tracks.length} tracks were running.`,
    pauses.count > 0 &&
      `Garbage collection took ${formatShare(pauses.total, end - start)} of the time, in ${plural(pauses.count, 'pause')} of up to ${formatDuration(pauses.longest)}${heapProfile ? ', counting those that took the heap profile' : ''}.`,
    allocated && `The program allocated ${formatBytes(allocated)}.`,
    isWhole &&
      heapProfile &&
      `The heap profile peaks at ${formatBytes(heapProfile.peak)}, at ${formatDuration(heapProfile.peakTime)}.`,
    isWhole && !heapProfile && live && `At most ${formatBytes(live.peak)} was found live.`,
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}

/** `12 MB`, `to capability 3`. `unit` is that of the event's kind. */
export function eventValueText({ value }: TimelineEvent, unit: string | null): string {
  if (value === null || unit === null) return '';
  return unit === 'bytes' ? formatBytes(value) : `${unit} ${value}`;
}
