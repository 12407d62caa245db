// How profiles are spoken of, in the window and in the terminal.
import type { Profile, SampledThread, WeightUnit } from '../contract/samples.ts';
import { formatBytes, formatCount, formatDuration, formatShare, plural } from './format.ts';
import { threadName } from './threads.ts';

export const WEIGHT_FORMATS: Record<WeightUnit, (weight: number) => string> = {
  nanoseconds: formatDuration,
  bytes: formatBytes,
  count: (count) => (count < 100 ? String(Number(count.toPrecision(3))) : formatCount(Math.round(count))),
};

/** A count that stands for no other metric, since its recorder gives samples no length. */
export const CPU_SAMPLES = 'CPU samples';

/** Most are of threads that wait for a socket, so they say nothing of the CPU. */
export const NATIVE_SAMPLES = 'Samples in native methods, waiting or running';

/** The one to show first. Go and others list a count of samples before the time or bytes that they stand for. */
export function mainProfile(profiles: Profile[]): Profile {
  const weighty = profiles.filter(({ total }) => total > 0);
  return (
    weighty.find(({ name, unit }) => unit !== 'count' || name === CPU_SAMPLES) ?? weighty.at(0) ?? profiles[0]
  );
}

/** `2.50 s in 2,500 samples from 3 threads, over 1.20 s`. */
export function profileText({ unit, total, samples, threads, span }: Profile): string {
  if (samples === 0 && total > 0) return WEIGHT_FORMATS[unit](total);
  const weight = unit === 'count' && total === samples ? '' : `${WEIGHT_FORMATS[unit](total)} in `;
  const duration = span && span.end - span.start;
  const from = threads.length > 1 ? ` from ${plural(threads.length, 'thread')}` : '';
  return `${weight}${plural(samples, 'sample')}${from}${duration ? `, over ${formatDuration(duration)}` : ''}`;
}

/** A sentence for each reason why stacks are not whole. */
export function cutTexts({ cuts, total }: Profile): string[] {
  return cuts.map(
    (cut) => `Stacks are cut short in ${formatShare(cut.total, total)} of it: ${cut.cutReason}`,
  );
}

/** The profile of a baseline to compare with: the one of the same name, or else the main one of the same unit. */
export function counterpart({ name, unit }: Profile, earlier: Profile[]): Profile | undefined {
  const alike = earlier.filter((other) => other.unit === unit);
  return alike.find((other) => other.name === name) ?? mainProfile(alike.length > 0 ? alike : earlier);
}

/** What the baseline's weights are multiplied by. Weights of different units compare only as shares. */
export function baselineScale(before: Profile, after: Profile, normalised: boolean): number {
  return (normalised || before.unit !== after.unit) && before.total > 0 ? after.total / before.total : 1;
}

/** With its id, since a program's threads often share a label. */
export function sampledThreadName(thread: SampledThread): string {
  return thread.label ? `${threadName(thread)} (${thread.id})` : threadName(thread);
}

/** Names a thread in a way that outlasts the analysis. */
export function sampledThreadKey({ process, id, label }: SampledThread): string {
  return JSON.stringify([process, id, label]);
}
