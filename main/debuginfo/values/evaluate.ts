// DWARF expressions that locate variables. Those of unwind tables have a faster evaluator, which is not exact.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import { FORM, readExact } from '../dwarf/forms.ts';
import type { Block, EntryReference, Unit } from '../dwarf/unit.ts';
import {
  binary, bitsOf, converted, GENERIC, isBinary, isUnary, operand, type Operand, type OperandType, unary,
} from './operands.ts'; // prettier-ignore
import { attempt, UnknownValue } from './unknown-value.ts';

/** What a caller passed: in a register, or as a parameter that a clone no longer has. */
export type Passed = { register: number } | { parameter: EntryReference };

/** One call in progress. Each method throws an `UnknownValue` where it cannot answer. */
export interface CallState {
  /** Run-time address minus the address stated in the file. */
  readonly bias: number;
  register(number: number): bigint;
  read(address: number, length: number): Buffer;
  frameBase(): bigint;
  canonicalFrameAddress(): bigint;
  threadLocal(offset: bigint): bigint;
  entryValue(passed: Passed): bigint;
}

/** An address in memory, or the value itself. A piece that is not known has the reason in its place. */
export type Place = { address: bigint } | { bits: bigint } | { bytes: Buffer } | UnknownValue;

export interface Piece {
  place: Place;
  /** Null if it is all of the variable. */
  bitCount: number | null;
  bitOffset: number;
}

const OP = {
  addr: 0x03, deref: 0x06, const1u: 0x08, const8s: 0x0f, constu: 0x10, consts: 0x11, dup: 0x12, drop: 0x13, over: 0x14,
  pick: 0x15, swap: 0x16, rot: 0x17, plusUconst: 0x23, bra: 0x28, skip: 0x2f, lit0: 0x30, reg0: 0x50,
  breg0: 0x70, regx: 0x90, fbreg: 0x91, bregx: 0x92, piece: 0x93, derefSize: 0x94, nop: 0x96, formTlsAddress: 0x9b,
  callFrameCfa: 0x9c, bitPiece: 0x9d, implicitValue: 0x9e, stackValue: 0x9f, implicitPointer: 0xa0, addrx: 0xa1,
  constx: 0xa2, entryValue: 0xa3, constType: 0xa4, regvalType: 0xa5, derefType: 0xa6, convert: 0xa8, reinterpret: 0xa9,
  gnuUninit: 0xf0, gnuParameterRef: 0xfa,
} as const; // prettier-ignore
/** GNU's operations that DWARF 5 took over. */
const ADOPTED: Partial<Record<number, number>> = {
  0xe0: OP.formTlsAddress, 0xf2: OP.implicitPointer, 0xf3: OP.entryValue, 0xf4: OP.constType, 0xf5: OP.regvalType,
  0xf6: OP.derefType, 0xf7: OP.convert, 0xf9: OP.reinterpret, 0xfb: OP.addrx, 0xfc: OP.constx,
}; // prettier-ignore
const [FLOAT_ENCODING, SIGNED_ENCODINGS] = [4, [5, 6]];
const MAX_OPERAND_BYTES = 16;
/** Branches can loop. */
const MAX_STEPS = 10_000;

/** Null unless the expression starts by naming a register. */
export function registerIn({ cursor }: Block): number | null {
  const code = cursor.u8();
  if (code === OP.regx || (ADOPTED[code] ?? code) === OP.regvalType) return cursor.uleb();
  return code >= OP.reg0 && code < OP.breg0 ? code - OP.reg0 : null;
}

class Evaluation {
  private readonly unit: Unit;
  private readonly cursor: Cursor;
  private readonly state: CallState;
  /** What is not known stays on the stack, since later pieces may be known all the same. */
  private stack: (Operand | UnknownValue)[] = [];
  /** Of the piece that is being described, if that is not the address on top of the stack. */
  private place: Place | null = null;
  private readonly pieces: Piece[] = [];

  constructor(unit: Unit, cursor: Cursor, state: CallState) {
    [this.unit, this.cursor, this.state] = [unit, cursor, state];
  }

  run(end: number): Piece[] {
    const { cursor } = this;
    for (let steps = 0; cursor.position < end; steps++) {
      if (steps === MAX_STEPS) throw new InputError('an expression has no end.');
      const code = cursor.u8();
      this.step(ADOPTED[code] ?? code);
    }
    if (this.pieces.length === 0) this.endPiece(null, 0);
    return this.pieces;
  }

  private step(code: number): void {
    const { cursor, stack, state } = this;
    if (code >= OP.reg0 && code <= OP.regx && (code < OP.breg0 || code === OP.regx)) {
      const number = code === OP.regx ? cursor.uleb() : code - OP.reg0;
      this.place = attempt(() => ({ bits: state.register(number) }));
    } else if (code === OP.stackValue) this.place = this.pop();
    else if (code === OP.implicitValue) this.place = { bytes: cursor.bytes(cursor.uleb()) };
    else if (code === OP.implicitPointer) {
      cursor.skip(this.unit.offsetBytes);
      cursor.sleb();
      this.place = new UnknownValue('synthetic');
    } else if (code === OP.piece) this.endPiece(8 * cursor.uleb(), 0);
    else if (code === OP.bitPiece) this.endPiece(cursor.uleb(), cursor.uleb());
    else if (code === OP.skip || code === OP.bra) {
      const distance = cursor.i16();
      if (code === OP.skip || known(this.pop()).bits !== 0n) cursor.skip(distance);
    } else if (code === OP.drop) this.pop();
    else if (code === OP.swap) stack.push(this.pop(), this.pop());
    else if (code === OP.rot) {
      const [top, second, third] = [this.pop(), this.pop(), this.pop()];
      stack.push(top, third, second);
    } else if (code !== OP.nop && code !== OP.gnuUninit) stack.push(attempt(this.computation(code)));
  }

  /** Takes the operands of an operation that pushes one value, and gives the means to work that out. */
  private computation(code: number): () => Operand {
    const { cursor, state, unit } = this;
    const of = (value: bigint | number) => (): Operand => operand(value);
    const withTop = (compute: (top: Operand) => Operand): (() => Operand) => {
      const top = this.pop();
      return () => compute(known(top));
    };
    const read = (length: number, type: OperandType): (() => Operand) =>
      withTop(({ bits }) => operand(bitsOf(state.read(Number(bits), length)), type));
    const plus = (base: () => bigint): (() => Operand) => {
      const offset = this.leb(true);
      return () => operand(base() + offset);
    };
    if (code >= OP.lit0 && code < OP.reg0) return of(code - OP.lit0);
    if ((code >= OP.breg0 && code < OP.regx) || code === OP.bregx) {
      const number = code === OP.bregx ? cursor.uleb() : code - OP.breg0;
      return plus(() => state.register(number));
    }
    if (code >= OP.const1u && code <= OP.const8s) {
      const length = 1 << ((code - OP.const1u) >> 1);
      const bits = bitsOf(cursor.bytes(length));
      return of(code & 1 ? BigInt.asIntN(8 * length, bits) : bits);
    }
    if (isUnary(code)) return withTop((top) => unary(code, top));
    if (isBinary(code)) {
      const right = this.pop();
      return withTop((left) => binary(code, left, known(right)));
    }
    switch (code) {
      case OP.addr:
      case OP.addrx: {
        const stated = code === OP.addr ? cursor.u64() : unit.indexedAddress(cursor.uleb());
        // The linker leaves 0 for what it has discarded.
        return () => known(stated === 0 ? new UnknownValue('optimised out') : operand(stated + state.bias));
      }
      case OP.constx:
        return of(unit.indexedAddress(cursor.uleb()));
      case OP.constu:
      case OP.consts:
        return of(this.leb(code === OP.consts));
      case OP.dup:
      case OP.over:
      case OP.pick: {
        const picked = this.stack.at(-1 - (code === OP.pick ? cursor.u8() : Number(code === OP.over)));
        return () => known(picked ?? new UnknownValue('damaged'));
      }
      case OP.plusUconst: {
        const addend = this.leb(false);
        return withTop(({ bits, type }) => operand(bits + addend, type));
      }
      case OP.deref:
        return read(GENERIC.bytes, GENERIC);
      case OP.derefSize:
        return read(cursor.u8(), GENERIC);
      case OP.derefType:
        return read(cursor.u8(), this.type());
      case OP.fbreg:
        return plus(() => state.frameBase());
      case OP.callFrameCfa:
        return () => operand(state.canonicalFrameAddress());
      case OP.formTlsAddress:
        return withTop(({ bits }) => operand(state.threadLocal(bits)));
      case OP.constType: {
        const value = operand(0, this.type());
        value.bits = bitsOf(cursor.bytes(cursor.u8()));
        return () => value;
      }
      case OP.regvalType: {
        const [number, type] = [cursor.uleb(), this.type()];
        return () => operand(state.register(number), type);
      }
      case OP.convert:
      case OP.reinterpret: {
        const type = this.type();
        return withTop((top) => (code === OP.convert ? converted(top, type) : operand(top.bits, type)));
      }
      case OP.entryValue:
        return this.entryValue();
      case OP.gnuParameterRef: {
        const parameter = { unit, offset: unit.start + cursor.u32() };
        return () => operand(state.entryValue({ parameter }));
      }
      default:
        throw new UnknownValue('unsupported');
    }
  }

  private entryValue(): () => Operand {
    const { cursor, state } = this;
    const end = cursor.uleb() + cursor.position;
    const register = registerIn({ cursor, end });
    const type = register !== null && cursor.position < end ? this.type() : GENERIC;
    cursor.position = end;
    // Anything else asks what memory held at the call.
    return () =>
      known(
        register === null ? new UnknownValue('optimised out') : operand(state.entryValue({ register }), type),
      );
  }

  private leb(isSigned: boolean): bigint {
    return readExact(this.cursor, isSigned ? FORM.sdata : FORM.udata, this.unit, isSigned) ?? 0n;
  }

  private type(): OperandType {
    const offset = this.cursor.uleb();
    if (offset === 0) return GENERIC;
    const { byteSize, encoding } = this.unit.entryAt(this.unit.start + offset);
    if (!byteSize || !(byteSize.raw > 0 && byteSize.raw <= MAX_OPERAND_BYTES))
      throw new UnknownValue('unsupported');
    const isSigned = SIGNED_ENCODINGS.includes(encoding?.raw ?? 0);
    return {
      bytes: byteSize.raw,
      kind: encoding?.raw === FLOAT_ENCODING ? 'float' : isSigned ? 'signed' : 'unsigned',
    };
  }

  private pop(): Operand | UnknownValue {
    const top = this.stack.pop();
    if (!top) throw new InputError('an expression lacks an operand.');
    return top;
  }

  private endPiece(bitCount: number | null, bitOffset: number): void {
    const top = this.stack.at(-1) ?? new UnknownValue('optimised out');
    const place = this.place ?? (top instanceof UnknownValue ? top : { address: top.bits });
    this.pieces.push({ place, bitCount, bitOffset });
    [this.stack, this.place] = [[], null];
  }
}

function known(value: Operand | UnknownValue): Operand {
  if (value instanceof UnknownValue) throw value;
  return value;
}

export const locate = (unit: Unit, { cursor, end }: Block, state: CallState): Piece[] =>
  new Evaluation(unit, cursor, state).run(end);

/** Of an expression that gives a number, such as a frame's base or an argument of a call. */
export function valueOf(unit: Unit, block: Block, state: CallState): bigint {
  const [{ place }] = locate(unit, block, state);
  if (place instanceof UnknownValue) throw place;
  return 'bytes' in place ? bitsOf(place.bytes) : 'bits' in place ? place.bits : place.address;
}
