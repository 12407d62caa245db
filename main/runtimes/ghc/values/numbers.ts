import { formatCount } from '../../../../shared/text/format.ts';
import type { Constructor, ValueReader } from './reader.ts';

/** The time to work out an integer's digits grows faster than their number. */
const MAX_INTEGER_BYTES = 16_384;
const MAX_DIGITS = 400;
const LEADING_DIGITS = 60;
const FLOAT_DIGITS = 9;
/** A word beyond this is seldom a count. */
const LARGEST_PLAIN_WORD = 2n ** 32n;

const asDouble = (bits: bigint): number => new Float64Array(BigUint64Array.of(bits).buffer)[0];
const asFloat = (bits: bigint): number => new Float32Array(BigUint64Array.of(bits).buffer)[0];

function showDouble(value: number): string {
  return Object.is(value, -0) ? '-0.0' : String(value).replace(/^-?\d+$/, '$&.0');
}

/** With the fewest digits that still mean the same Float. */
function showFloat(value: number): string {
  for (let digits = 1; digits <= FLOAT_DIGITS && value !== 0; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return showDouble(rounded);
  }
  return showDouble(value);
}

const isInteger = (constructor: Constructor | null): constructor is Constructor =>
  constructor?.known === 'Integer' || constructor?.known === 'Natural';

/** Null for anything but an evaluated Integer or Natural of at most `maxBytes`. */
export function integerAt(reader: ValueReader, closure: number, maxBytes = MAX_INTEGER_BYTES): bigint | null {
  const constructor = reader.constructorAt(closure);
  if (!isInteger(constructor)) return null;
  if (constructor.info.pointers === 0) {
    const bits = reader.bits(reader.wordAddress(closure, 0));
    return constructor.known === 'Integer' ? BigInt.asIntN(64, bits) : bits;
  }
  const limbs = reader.array(reader.child(closure, 0));
  if (!limbs || limbs.bytes > maxBytes) return null;
  const magnitude = BigInt(`0x0${reader.memory.bytes(limbs.start, limbs.bytes).reverse().toString('hex')}`);
  return constructor.fullName.endsWith('.IN') ? -magnitude : magnitude;
}

function showInteger(reader: ValueReader, closure: number, { fullName }: Constructor): string | null {
  const text = integerAt(reader, closure)?.toString();
  if (text !== undefined) {
    const digits = text.replace('-', '').length;
    return digits > MAX_DIGITS ? `${text.slice(0, LEADING_DIGITS)}… (${formatCount(digits)} digits)` : text;
  }
  const limbs = reader.array(reader.child(closure, 0));
  if (!limbs) return null;
  const [low, high] = [16, 8].map((back) => Number(reader.bits(limbs.start + limbs.bytes - back)));
  const power = Math.log10(high * 2 ** 64 + low) + (limbs.bytes - 16) * Math.log10(256);
  return `about ${fullName.endsWith('.IN') ? '-' : ''}${(10 ** (power % 1)).toFixed(3)}e${Math.floor(power)}`;
}

/** `type` is `Double`, `Float`, `Addr`, or an `Int` or `Word` of any width. */
export function showBits(bits: bigint, type: string): string {
  if (type === 'Double') return showDouble(asDouble(bits));
  if (type === 'Float') return showFloat(asFloat(bits));
  if (type === 'Addr') return `0x${bits.toString(16)}`;
  const width = Number(type.replace(/\D+/, '') || 64);
  return String(type.startsWith('Int') ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits));
}

/** Null for what is no number. */
export function showNumber(reader: ValueReader, closure: number, constructor: Constructor): string | null {
  const { known } = constructor;
  if (/^(?:(?:Int|Word)\d*|Double|Float)$/.test(known))
    return showBits(reader.bits(reader.wordAddress(closure, 0)), known);
  return isInteger(constructor) ? showInteger(reader, closure, constructor) : null;
}

/** The Double with these bits, if it is of an everyday size. */
function plausibleDouble(bits: bigint): string | null {
  const size = Math.abs(asDouble(bits));
  return size > 1e-12 && size < 1e18 ? showDouble(asDouble(bits)) : null;
}

/** A word of unknown type: as a signed number, and in another reading where that is likelier. */
export function showWord(bits: bigint): string {
  const signed = BigInt.asIntN(64, bits);
  if (signed > -LARGEST_PLAIN_WORD && signed < LARGEST_PLAIN_WORD) return String(signed);
  const double = plausibleDouble(bits);
  return `${signed} (${double ? `Double ${double}` : `0x${bits.toString(16)}`})`;
}

/** Only the likeliest reading, for use inside another value. */
export function showWordBriefly(bits: bigint): string {
  return plausibleDouble(bits) ?? String(BigInt.asIntN(64, bits));
}
