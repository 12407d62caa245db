// The values on the stack of a DWARF expression, and their arithmetic. It is exact, as a variable's value must be.
import { UnknownValue } from './unknown-value.ts';

export interface OperandType {
  bytes: number;
  /** `generic` is the type of an address, whose sign depends on the operation. */
  kind: 'generic' | 'signed' | 'unsigned' | 'float';
}

export interface Operand {
  /** Never negative. */
  bits: bigint;
  type: OperandType;
}

export const GENERIC: OperandType = { bytes: 8, kind: 'generic' };

export const operand = (value: bigint | number, type = GENERIC): Operand => ({
  bits: BigInt.asUintN(8 * type.bytes, BigInt(value)),
  type,
});

export const bitsOf = (bytes: Uint8Array): bigint =>
  bytes.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);

export const bytesOf = (bits: bigint, length: number): Buffer =>
  Buffer.from(Array.from({ length }, (_, at) => Number((bits >> BigInt(8 * at)) & 0xffn)));

function requireUsualFloat({ bytes }: OperandType): void {
  if (bytes !== 4 && bytes !== 8) throw new UnknownValue('unsupported');
}

function floatOf({ bits, type }: Operand): number {
  requireUsualFloat(type);
  return type.bytes === 4 ? bytesOf(bits, 4).readFloatLE() : bytesOf(bits, 8).readDoubleLE();
}

function ofFloat(value: number, type: OperandType): Operand {
  requireUsualFloat(type);
  return {
    bits: bitsOf(new Uint8Array((type.bytes === 4 ? Float32Array : Float64Array).of(value).buffer)),
    type,
  };
}

const signed = ({ bits, type }: Operand): bigint => BigInt.asIntN(8 * type.bytes, bits);
const integerOf = (value: Operand): bigint => (value.type.kind === 'unsigned' ? value.bits : signed(value));

export function converted(value: Operand, type: OperandType): Operand {
  const [isFloat, integer] = [
    value.type.kind === 'float',
    value.type.kind === 'signed' ? signed(value) : value.bits,
  ];
  if (type.kind === 'float') return ofFloat(isFloat ? floatOf(value) : Number(integer), type);
  if (isFloat && !Number.isFinite(floatOf(value))) throw new UnknownValue('unsupported');
  return operand(isFloat ? Math.trunc(floatOf(value)) : integer, type);
}

const [ABS, DIV, MINUS, MOD, MUL, NEG, NOT, PLUS, SHL, SHR, SHRA] = [0x19, 0x1b, 0x1c, 0x1d, 0x1e, 0x1f, 0x20, 0x22, 0x24, 0x25, 0x26]; // prettier-ignore
const MAX_SHIFT = 128n;
const shift = (count: bigint): bigint => (count >= 0n && count < MAX_SHIFT ? count : MAX_SHIFT);

const INTEGER: Record<number, ((a: bigint, b: bigint) => bigint) | undefined> = {
  0x1a: (a, b) => a & b,
  [DIV]: (a, b) => a / b,
  [MINUS]: (a, b) => a - b,
  [MOD]: (a, b) => a % b,
  [MUL]: (a, b) => a * b,
  0x21: (a, b) => a | b,
  [PLUS]: (a, b) => a + b,
  [SHL]: (a, b) => a << shift(b),
  [SHR]: (a, b) => a >> shift(b),
  [SHRA]: (a, b) => a >> shift(b),
  0x27: (a, b) => a ^ b,
};
const FLOAT: Record<number, ((a: number, b: number) => number) | undefined> = {
  [DIV]: (a, b) => a / b,
  [MINUS]: (a, b) => a - b,
  [MUL]: (a, b) => a * b,
  [PLUS]: (a, b) => a + b,
};
const COMPARISON: Record<number, ((a: number | bigint, b: number | bigint) => boolean) | undefined> = {
  0x29: (a, b) => a === b,
  0x2a: (a, b) => a >= b,
  0x2b: (a, b) => a > b,
  0x2c: (a, b) => a <= b,
  0x2d: (a, b) => a < b,
  0x2e: (a, b) => a !== b,
};

export const isUnary = (code: number): boolean => code === ABS || code === NEG || code === NOT;
export const isBinary = (code: number): boolean => code in INTEGER || code in COMPARISON;

export function unary(code: number, value: Operand): Operand {
  if (code === NOT) return operand(~value.bits, value.type);
  if (value.type.kind === 'float')
    return ofFloat(code === NEG ? -floatOf(value) : Math.abs(floatOf(value)), value.type);
  return operand(code === NEG || integerOf(value) < 0n ? -value.bits : value.bits, value.type);
}

export function binary(code: number, left: Operand, right: Operand): Operand {
  const { type } = left;
  const numberOf = type.kind === 'float' ? floatOf : integerOf;
  const [compare, ofFloats, ofIntegers] = [COMPARISON[code], FLOAT[code], INTEGER[code]];
  if (compare) return operand(Number(compare(numberOf(left), numberOf(right))));
  if (type.kind === 'float' && ofFloats) return ofFloat(ofFloats(floatOf(left), floatOf(right)), type);
  if (type.kind === 'float' || !ofIntegers || ((code === DIV || code === MOD) && right.bits === 0n))
    throw new UnknownValue('unsupported');
  const isUnsigned = code === SHR || (code === MOD && type.kind === 'generic');
  const read = isUnsigned ? ({ bits }: Operand): bigint => bits : code === SHRA ? signed : integerOf;
  return operand(ofIntegers(read(left), read(right)), type);
}
