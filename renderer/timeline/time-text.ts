import type { TimeRange } from '../../shared/contract.ts';
import { formatDuration } from '../../shared/text/format.ts';
import { lengthOf } from './scale.ts';

const UNITS = ['ns', 'µs', 'ms', 's'];

/** A moment, with the digits that tell it from one `step` later. `latest` picks the unit for a row of them. */
export function formatTime(time: number, step: number, latest = time): string {
  const unit = UNITS.findLastIndex((_, power) => power === 0 || Math.max(latest, step) >= 1000 ** power);
  const digits = 3 * unit - Math.floor(Math.log10(Math.max(step, 1)));
  return `${(time / 1000 ** unit).toFixed(Math.max(0, digits))} ${UNITS[unit]}`;
}

/** `1.20 s – 1.85 s`. */
export function formatRange(range: TimeRange): string {
  const step = Math.max(lengthOf(range) / 20, 1);
  return [range.start, range.end].map((time) => formatTime(time, step, range.end)).join(' – ');
}

/** `650 ms, 1.20 s – 1.85 s`. */
export const describeRange = (range: TimeRange): string =>
  `${formatDuration(lengthOf(range))}, ${formatRange(range)}`;
