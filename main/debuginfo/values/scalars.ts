// Numbers, characters, truth values and enumerations as text.
import { languageOf } from '../dwarf/languages.ts';
import type { Type } from '../dwarf/type.ts';
import { bytesOf } from './operands.ts';
import { quoted } from '../../../shared/text/quoting.ts';

const MAX_CODE_POINT = 0x10ffff;

/** The shortest text that reads back as the same single-precision number. */
function singleText(value: number): string {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

/** x87's 80 bits have an explicit leading one, and IEEE's 128 do not. Either is rounded to a double. */
function wideFloat(bits: bigint, isX87: boolean): number {
  const width = isX87 ? 64n : 112n;
  const [fraction, top] = [BigInt.asUintN(Number(width), bits), Number(BigInt.asUintN(16, bits >> width))];
  const [exponent, sign] = [top & 0x7fff, top >> 15 === 1 ? -1 : 1];
  const mantissa = isX87 ? Number(fraction) / 2 ** 63 : Number(exponent > 0) + Number(fraction) / 2 ** 112;
  if (exponent === 0x7fff) return mantissa === 1 ? sign * Infinity : NaN;
  return sign * mantissa * 2 ** (exponent - 16383);
}

function floatText(bits: bigint, size: number, isX87: boolean): string {
  const bytes = bytesOf(bits, size);
  if (size !== 4 && size !== 8 && size !== 16) return `0x${bits.toString(16)}`;
  const value = size === 4 ? bytes.readFloatLE() : size === 8 ? bytes.readDoubleLE() : wideFloat(bits, isX87);
  if (Object.is(value, -0)) return '-0';
  return size === 4 ? singleText(value) : String(value);
}

function enumText(type: Type, value: bigint, bitCount: number): string {
  const { enumerators } = type.parts();
  const same = enumerators.find((one) => BigInt.asUintN(bitCount, one.value - value) === 0n);
  return same?.name ?? String(value);
}

/** `uint8_t` is a number, though C makes it a kind of `char`. */
export const isCharacter = (type: Type | null): boolean =>
  type?.resolved()?.encoding === 'utf' || /^(?:char|wchar_t)$/.test(type?.resolved()?.ownName ?? '');

/** `type` is resolved, and a base type or an enumeration. */
export function scalarText(type: Type, bits: bigint, bitCount: number, hasX87: boolean): string {
  const value = type.isSigned() ? BigInt.asIntN(bitCount, bits) : bits;
  if (type.kind === 'enum') return enumText(type, value, bitCount);
  if (type.encoding === null) return `0x${bits.toString(16)}`;
  const isX87 = hasX87 && /long double/.test(type.ownName ?? '');
  if (type.encoding === 'float') return floatText(bits, bitCount / 8, isX87);
  if (type.encoding === 'complex') {
    const [real, imaginary] = [0, bitCount >> 1].map((shift) =>
      floatText(BigInt.asUintN(bitCount >> 1, bits >> BigInt(shift)), bitCount >> 4, isX87),
    );
    return `${real} + ${imaginary}i`.replace('+ -', '- ');
  }
  if (type.encoding === 'boolean' && bits <= 1n) return String(bits === 1n);
  if (
    !isCharacter(type) ||
    bitCount !== 8 * (type.size() ?? 0) ||
    bits > MAX_CODE_POINT ||
    (bitCount === 8 && bits >= 0x80)
  )
    return String(value);
  const character = quoted(String.fromCodePoint(Number(bits)), "'");
  return languageOf(type.entry.unit) === 'rust' ? character : `${value} ${character}`;
}
