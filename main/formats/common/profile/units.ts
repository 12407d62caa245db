import type { WeightUnit } from '../../../../shared/contract.ts';

export const MICROSECOND = 1000;

const UNITS: [spelling: RegExp, unit: WeightUnit, scale: number][] = [
  [/^(ns|nanoseconds?)$/i, 'nanoseconds', 1],
  [/^(us|µs|microseconds?)$/i, 'nanoseconds', MICROSECOND],
  [/^(ms|milliseconds?)$/i, 'nanoseconds', 1e6],
  [/^(s|sec|seconds?)$/i, 'nanoseconds', 1e9],
  [/^(b|bytes?)$/i, 'bytes', 1],
  [/^(kb|kilobytes?)$/i, 'bytes', 2 ** 10],
  [/^(mb|megabytes?)$/i, 'bytes', 2 ** 20],
];

/** A value in the named unit, times `scale`, is in `unit`. Any other name is that of something counted. */
export function unitNamed(name: string): { unit: WeightUnit; scale: number } {
  const [, unit = 'count', scale = 1] = UNITS.find(([spelling]) => spelling.test(name)) ?? [];
  return { unit, scale };
}
