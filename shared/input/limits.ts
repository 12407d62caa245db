import { formatCount } from '../text/format.ts';
import { InputError } from './problems.ts';

/** docs/limits.md states these. Electron's buffers end at 2 GiB, and its JavaScript heap at 4 GiB. */
export const LIMITS = {
  // An address takes 8 bytes, a reference 4.
  objects: 250_000_000,
  references: 500_000_000,
  samples: 100_000_000,
  'calls in distinct stacks': 100_000_000,
  // These are JavaScript objects.
  'distinct frames': 2_000_000,
  'sampled threads': 1_000_000,
  'threads in a text dump': 1_000_000,
  'pprof records': 10_000_000,
  'objects and arrays in one JSON value': 4_000_000,
  'items in one JSON value': 40_000_000,
};

export type Limited = keyof typeof LIMITS;

export function withinLimit(count: number, what: Limited): number {
  if (count <= LIMITS[what]) return count;
  throw new InputError(
    `it has more than ${formatCount(LIMITS[what])} ${what}, which is the limit. Take a smaller snapshot or a shorter recording.`,
  );
}

/** For a list that is full. */
export function nextCapacity(current: number, what: Limited): number {
  withinLimit(current + 1, what);
  return Math.min(LIMITS[what], current * 2);
}
