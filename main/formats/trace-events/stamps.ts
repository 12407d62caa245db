// A double holds microseconds since 1970 only to a quarter, which is longer than many a call. So those are kept as text.
import { type ByteSource, readHead } from '../../io/input-file.ts';
import { numberOf } from '../common/profile/json.ts';
import { MICROSECOND } from '../common/profile/units.ts';

const HEAD_BYTES = 2 ** 16;
const MIN_LONG_STAMP = 1e12;
const LONG_STAMP = /"ts"\s*:\s*"?(\d{13,24}|\d(?:\.\d+)?[eE]\+?0?(?:1[2-9]|2[0-3])\b)/;
const INEXACT_STAMP =
  /"ts"\s*:\s*(\d{13,24}\.\d+|\d{17,24}|9\d{15}|\d(?:\.\d+)?[eE]\+?0?(?:1[2-9]|2[0-3]))(?=\s*[,}])/g;
const DECIMAL = /^(\d{1,24})(\.\d+)?$/;
const EXPONENT = /^(\d)(?:\.(\d+))?[eE]\+?(0?(?:1[2-9]|2[0-3]))$/;
/** One or two stamps may be round by chance. */
const MIN_STAMPS_TO_JUDGE = 3;

/** Counts from a stamp of the trace's own, since nanoseconds from 1970 do not fit in a double either. */
export class StampClock {
  private base: number | null;
  private withExponent = 0;
  /** Of those: the least that a last digit stands for, as a power of ten. */
  private finestPower = Infinity;

  constructor(file: ByteSource) {
    // The very first stamp may be a 0 that stands for no time.
    const long = LONG_STAMP.exec(readHead(file, HEAD_BYTES).toString('latin1'));
    this.base = long && Math.trunc(Number(long[1]));
  }

  /** Puts quotes round each stamp in some JSON that parsing it would round. */
  readonly quoteLong = (json: string): string =>
    this.base !== null && this.base < MIN_LONG_STAMP ? json : json.replace(INEXACT_STAMP, '"ts":"$1"');

  /** NaN for what is no number. */
  nanoseconds(stamp: unknown): number {
    const rough = numberOf(stamp);
    if (Number.isNaN(rough)) return NaN;
    const base = (this.base ??= Math.trunc(rough));
    const digits = typeof stamp === 'string' ? DECIMAL.exec(this.withoutExponent(stamp)) : null;
    if (!digits) return Math.round((rough - base) * MICROSECOND);
    const whole = Number(digits[1]);
    const since = Number.isSafeInteger(whole) ? whole - base : Number(BigInt(digits[1]) - BigInt(base));
    return since * MICROSECOND + Math.round(Number(digits.at(2) ?? 0) * MICROSECOND);
  }

  /** In nanoseconds, if the writer's exponents left out whole microseconds. */
  coarseStep(): number | null {
    const isCoarse = this.withExponent >= MIN_STAMPS_TO_JUDGE && this.finestPower > 0;
    return isCoarse ? 10 ** this.finestPower * MICROSECOND : null;
  }

  private withoutExponent(stamp: string): string {
    const parts = EXPONENT.exec(stamp);
    if (!parts) return stamp;
    const [fraction, power] = [parts.at(2) ?? '', Number(parts[3])];
    this.withExponent++;
    this.finestPower = Math.min(this.finestPower, power - fraction.length);
    return `${parts[1]}${fraction.slice(0, power).padEnd(power, '0')}.${fraction.slice(power) || 0}`;
  }
}
