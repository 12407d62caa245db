// What `-ftime-trace` writes besides calls: rows that sum them up, and from clang 19 each header as an asynchronous pair.
import type { FrameRecord } from '../../models/stacks.ts';
import { type Fields, fieldsOf, textOf } from '../common/profile/json.ts';

const TOTAL = 'Total ';
export const INCLUDE = 'Source';

/** The time in a header, which can end in the middle of a declaration. */
export const isInclude = ({ ph, cat, name }: Fields): boolean =>
  (ph === 'b' || ph === 'e') && cat === INCLUDE && name === INCLUDE;

const hasAverage = ({ args }: Fields): boolean => 'avg ms' in fieldsOf(args);

export const mayBeTotal = (event: Fields): boolean =>
  event.ph === 'X' &&
  typeof event.name === 'string' &&
  event.name[0] === TOTAL[0] &&
  event.name.startsWith(TOTAL) &&
  (event.ts === 0 || hasAverage(event));

/** Of the events that may be totals, those that are work after all. `frames` are those of the other calls. */
export function withoutTotals(events: Fields[], frames: FrameRecord[]): Fields[] {
  if (events.length === 0) return [];
  const names = new Set(frames.map(({ name }) => name));
  // A tool may have dropped the arguments. Calls that were too short to be listed have a total too.
  const isSummary = events.some(({ name }) => names.has(textOf(name).slice(TOTAL.length)));
  return isSummary ? [] : events.filter((event) => !hasAverage(event));
}
