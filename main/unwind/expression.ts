// DWARF expressions, as far as unwind tables may use them. Values are signed, and exact within 2^53.
import { InputError } from '../../shared/input/problems.ts';
import type { Cursor } from '../io/cursor.ts';

interface Operation {
  code: number;
  operand: number;
  /** Of a register's value. */
  offset: number;
}

export type Expression = Operation[];

/** Each gives NaN for what it does not know. */
export interface Machine {
  register(number: number): number;
  word(address: number): number;
  byte(address: number): number;
}

const OP = {
  deref: 0x06, constant: 0x11, dup: 0x12, drop: 0x13, over: 0x14, pick: 0x15, swap: 0x16, rot: 0x17, abs: 0x19,
  neg: 0x1f, not: 0x20, plusConstant: 0x23, branch: 0x28, skip: 0x2f, literal0: 0x30, register0: 0x70,
  register: 0x92, derefSize: 0x94, nop: 0x96,
}; // prettier-ignore
const MAX_DEPTH = 64;
/** Branches can loop. */
const MAX_STEPS = 1000;

const high = (value: number): number => Math.floor(value / 2 ** 32);
const join = (upper: number, lower: number): number => upper * 2 ** 32 + (lower >>> 0);

const BINARY: Record<number, ((a: number, b: number) => number) | undefined> = {
  0x1a: (a, b) => join(high(a) & high(b), a & b),
  0x1b: (a, b) => Math.trunc(a / b),
  0x1c: (a, b) => a - b,
  0x1d: (a, b) => a % b,
  0x1e: (a, b) => a * b,
  0x21: (a, b) => join(high(a) | high(b), a | b),
  0x22: (a, b) => a + b,
  0x24: (a, b) => a * 2 ** b,
  0x25: (a, b) => Math.floor((a < 0 ? a + 2 ** 64 : a) / 2 ** b),
  0x26: (a, b) => Math.floor(a / 2 ** b),
  0x27: (a, b) => join(high(a) ^ high(b), a ^ b),
  0x29: (a, b) => Number(a === b),
  0x2a: (a, b) => Number(a >= b),
  0x2b: (a, b) => Number(a > b),
  0x2c: (a, b) => Number(a <= b),
  0x2d: (a, b) => Number(a < b),
  0x2e: (a, b) => Number(a !== b),
};

const CONSTANTS: Record<number, 'u8' | 'i8' | 'u16' | 'i16' | 'u32' | 'i32' | 'i64' | 'uleb' | 'sleb' | undefined> = {
  0x08: 'u8', 0x09: 'i8', 0x0a: 'u16', 0x0b: 'i16', 0x0c: 'u32', 0x0d: 'i32', 0x0e: 'i64', 0x0f: 'i64',
  0x10: 'uleb', 0x11: 'sleb',
}; // prettier-ignore

function readOperation(input: Cursor): Operation {
  const make = (code: number, operand = 0, offset = 0): Operation => ({ code, operand, offset });
  const code = input.u8();
  const constant = CONSTANTS[code];
  if (constant) return make(OP.constant, input[constant]());
  if (code >= OP.literal0 && code < OP.literal0 + 32) return make(OP.constant, code - OP.literal0);
  if (code >= OP.register0 && code < OP.register0 + 32)
    return make(OP.register, code - OP.register0, input.sleb());
  if (code === OP.register) return make(code, input.uleb(), input.sleb());
  if (code === OP.dup || code === OP.over) return make(OP.pick, code === OP.dup ? 0 : 1);
  if (code === OP.pick || code === OP.derefSize) return make(code, input.u8());
  if (code === OP.plusConstant) return make(code, input.uleb());
  if (code === OP.branch || code === OP.skip) return make(code, input.i16() + input.position);
  return make(code);
}

/** Reads a length and that many bytes of operations. */
export function readExpression(input: Cursor): Expression {
  const end = input.uleb() + input.position;
  const operations: Expression = [];
  const starts: number[] = [];
  while (input.position < end) {
    if (starts.push(input.position) > MAX_STEPS) throw new InputError('an expression is too long.');
    operations.push(readOperation(input));
  }
  starts.push(end);
  input.position = end;
  for (const operation of operations) {
    if (operation.code === OP.branch || operation.code === OP.skip)
      operation.operand = starts.indexOf(operation.operand);
  }
  return operations;
}

/** A register plus an offset or, with `isRead`, the word at that address. */
export function registerPlus(register: number, offset: number, isRead: boolean): Expression {
  const sum = { code: OP.register, operand: register, offset };
  return isRead ? [sum, { code: OP.deref, operand: 0, offset: 0 }] : [sum];
}

const stack = new Float64Array(MAX_DEPTH);

function sized(machine: Machine, address: number, size: number): number {
  let value = 0;
  for (let at = size - 1; at >= 0; at--) value = value * 256 + machine.byte(address + at);
  return value;
}

function exchange(first: number, second: number): void {
  const value = stack[first];
  stack[first] = stack[second];
  stack[second] = value;
}

/** NaN if it cannot be worked out. The stack starts with `initial`, or empty if that is NaN. */
export function evaluate(expression: Expression, machine: Machine, initial: number): number {
  let top = Number.isNaN(initial) ? -1 : 0;
  stack[0] = initial;
  for (let at = 0, steps = 0; at < expression.length; steps++) {
    if (at < 0 || steps === MAX_STEPS) return NaN;
    const { code, operand, offset } = expression[at++];
    const binary = BINARY[code];
    if (code === OP.constant) stack[++top] = operand;
    else if (code === OP.register) stack[++top] = machine.register(operand) + offset;
    else if (code === OP.skip) at = operand;
    else if (code === OP.nop) continue;
    else if (top < 0) return NaN;
    else if (code === OP.deref) stack[top] = machine.word(stack[top]);
    else if (code === OP.derefSize) stack[top] = sized(machine, stack[top], operand);
    else if (code === OP.plusConstant) stack[top] += operand;
    else if (code === OP.abs) stack[top] = Math.abs(stack[top]);
    else if (code === OP.neg) stack[top] = -stack[top];
    else if (code === OP.not) stack[top] = -stack[top] - 1;
    else if (code === OP.drop) top--;
    else if (code === OP.branch) at = stack[top--] === 0 ? at : operand;
    else if (code === OP.pick && operand <= top) stack[top + 1] = stack[top++ - operand];
    else if (code === OP.swap && top >= 1) exchange(top, top - 1);
    else if (code === OP.rot && top >= 2)
      for (let low = top - 1; low >= top - 2; low--) exchange(low, low + 1);
    else if (binary && top >= 1) stack[top - 1] = binary(stack[top - 1], stack[top--]);
    else return NaN;
    if (top >= 0 && !Number.isFinite(stack[top])) return NaN;
  }
  return top < 0 ? NaN : stack[top];
}
