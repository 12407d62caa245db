import type { SourceLocation } from '../source/location.ts';

const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** Decimal units, with a fraction only below 10: `48 B`, `1.5 kB`, `139 MB`. */
export function formatBytes(bytes: number): string {
  let value = Math.abs(bytes);
  let unit = 0;
  for (; value >= 999.5 && unit < UNITS.length - 1; unit++) value /= 1000;
  const digits = unit > 0 && value < 9.95 ? 1 : 0;
  return `${bytes < 0 ? '−' : ''}${value.toFixed(digits)} ${UNITS[unit]}`;
}

/** `2,400,000`. Loading Intl would cost the command line more than most of its answers. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 thread`, `2,400 threads`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** Never rounds a part to nothing or to the whole. */
export function formatShare(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  if (percent > 0 && percent < 1) return '<1%';
  if (percent > 99 && percent < 100) return '99%';
  return `${Math.round(percent)}%`;
}

const TIME_UNITS = ['ns', 'µs', 'ms', 's'];

/** Three digits or so: `850 ns`, `1.25 ms`, `12.5 s`, `1,200 s`. */
export function formatDuration(nanoseconds: number): string {
  let value = nanoseconds;
  let unit = 0;
  for (; value >= 999.5 && unit < TIME_UNITS.length - 1; unit++) value /= 1000;
  const digits = unit === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return `${digits === 0 ? formatCount(Math.round(value)) : value.toFixed(digits)} ${TIME_UNITS[unit]}`;
}

/** `+1.5 kB`, `−200`; `format` is given the size of the change. */
export function signed(change: number, format: (amount: number) => string): string {
  return `${change === 0 ? '' : change > 0 ? '+' : '−'}${format(Math.abs(change))}`;
}

export function formatAddress(address: number): string {
  return `0x${address.toString(16)}`;
}

/** The last part of a path written on any system. */
export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** `Server.hs:20`. */
export function formatLocation(location: SourceLocation): string {
  return `${baseName(location.file)}:${location.line}`;
}
