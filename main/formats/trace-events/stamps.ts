// A double holds microseconds since 1970 only to a quarter, which is longer than many a call. So those are kept as text.
import { type ByteSource, readHead } from '../../io/input-file.ts';
import { numberOf } from '../profile/json.ts';
import { MICROSECOND } from '../profile/units.ts';

const HEAD_BYTES = 2 ** 16;
const MIN_LONG_STAMP = 1e12;
const LONG_STAMP = /"ts"\s*:\s*"?(\d{13,24})/;
const INEXACT_STAMP = /"ts"\s*:\s*(\d{13,24}\.\d+|\d{17,24}|9\d{15})(?=\s*[,}])/g;
const DECIMAL = /^(\d{1,24})(\.\d+)?$/;

/** Counts from a stamp of the trace's own, since nanoseconds from 1970 do not fit in a double either. */
export class StampClock {
  private base: number | null;

  constructor(file: ByteSource) {
    // The very first stamp may be a 0 that stands for no time.
    const long = LONG_STAMP.exec(readHead(file, HEAD_BYTES).toString('latin1'));
    this.base = long && Number(long[1]);
  }

  /** Puts quotes round each stamp in some JSON that parsing it would round. */
  readonly quoteLong = (json: string): string =>
    this.base !== null && this.base < MIN_LONG_STAMP ? json : json.replace(INEXACT_STAMP, '"ts":"$1"');

  /** NaN for what is no number. */
  nanoseconds(stamp: unknown): number {
    const rough = numberOf(stamp);
    if (Number.isNaN(rough)) return NaN;
    const base = (this.base ??= Math.trunc(rough));
    const digits = typeof stamp === 'string' ? DECIMAL.exec(stamp) : null;
    if (!digits) return Math.round((rough - base) * MICROSECOND);
    const whole = Number(digits[1]);
    const since = Number.isSafeInteger(whole) ? whole - base : Number(BigInt(digits[1]) - BigInt(base));
    return since * MICROSECOND + Math.round(Number(digits.at(2) ?? 0) * MICROSECOND);
  }
}
