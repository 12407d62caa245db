import { formatCount } from '../../../../shared/text/format.ts';
import type { Constructor, ValueReader } from './reader.ts';

const MAX_INTEGER_BYTES = 32;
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

function showBig(reader: ValueReader, closure: number, isNegative: boolean): string | null {
  const limbs = reader.array(reader.child(closure, 0));
  if (!limbs) return null;
  if (limbs.bytes > MAX_INTEGER_BYTES) {
    const digits = formatCount(Math.round(limbs.bytes * Math.log10(256)));
    return `${isNegative ? 'negative ' : ''}number of up to ${digits} digits`;
  }
  const magnitude = BigInt(`0x0${reader.memory.bytes(limbs.start, limbs.bytes).reverse().toString('hex')}`);
  return String(isNegative ? -magnitude : magnitude);
}

/** Null for what is no number. */
export function showNumber(reader: ValueReader, closure: number, constructor: Constructor): string | null {
  const { known, info, fullName } = constructor;
  const match = /^(?:(Int|Word)(\d*)|Integer|Natural|Double|Float)$/.exec(known);
  if (!match) return null;
  if (info.pointers > 0) return showBig(reader, closure, fullName.endsWith('.IN'));
  const bits = reader.bits(reader.wordAddress(closure, 0));
  if (known === 'Double') return showDouble(asDouble(bits));
  if (known === 'Float') return showFloat(asFloat(bits));
  const width = Number(match[2] || 64);
  return String(known.startsWith('Int') ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits));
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
