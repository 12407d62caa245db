// The types of the `time` package. Days and durations are newtypes of Integer, so only their place tells them.
import { integerAt } from './numbers.ts';
import type { ValueReader } from './reader.ts';

export const UTC_TIME = /:Data\.Time\.Clock\.[\w.]*UTCTime$/;
/** The modified Julian day of 1970-01-01. */
const EPOCH_DAY = 40_587n;
const MS_PER_DAY = 86_400_000;
const PICOSECONDS = 10n ** 12n;
const LAST_SECOND = 86_399n;

function showDay(day: bigint): string | null {
  const date = new Date(Number(day - EPOCH_DAY) * MS_PER_DAY);
  return Number.isNaN(date.getTime()) ? null : date.toISOString().split('T')[0];
}

const fraction = (picoseconds: bigint): string =>
  `.${String(picoseconds % PICOSECONDS).padStart(12, '0')}`.replace(/\.?0*$/, '');

const showDuration = (picoseconds: bigint): string =>
  picoseconds < 0n
    ? `-${showDuration(-picoseconds)}`
    : `${picoseconds / PICOSECONDS}${fraction(picoseconds)}s`;

/** Null unless `type` is a day or a duration, and the value is evaluated. */
export function showTimeAs(reader: ValueReader, closure: number, type: string): string | null {
  if (type !== 'Day' && !type.endsWith('DiffTime')) return null;
  const value = integerAt(reader, closure);
  return value === null ? null : type === 'Day' ? showDay(value) : showDuration(value);
}

/** Null unless both parts are evaluated. */
export function showUtcTime(reader: ValueReader, day: number, time: number): string | null {
  const [date, picoseconds] = [showTimeAs(reader, day, 'Day'), integerAt(reader, time)];
  if (date === null || picoseconds === null || picoseconds < 0n) return null;
  const seconds = picoseconds / PICOSECONDS;
  if (seconds > LAST_SECOND + 1n) return null;
  const clock =
    seconds > LAST_SECOND ? '23:59:60' : new Date(Number(seconds) * 1000).toISOString().slice(11, 19);
  return `${date} ${clock}${fraction(picoseconds)} UTC`;
}
