// The abstract state before one instruction: each register's value and save slot, relative to function entry.
import { type Architecture, X86_64 } from '../../target/architecture.ts';

/**
 * A value is a base plus an offset, in one number, so that plain addition works on it. NaN is unknown.
 * Constants have the base 0.
 */
const BASE = 2 ** 44;
export const CFA = BASE;
/** The stack pointer just after it was realigned. */
export const ALIGNED = 2 * BASE;
/** What a register held on entry. */
export const entryValue = (register: number): number => (3 + register) * BASE;
export const baseOf = (value: number): number => Math.round(value / BASE) * BASE;
/** The register that held a value on entry, or a negative number. */
export const ownerOf = (value: number): number => (value > ALIGNED + BASE / 2 ? value / BASE - 3 : -1);

/**
 * Each register's value by DWARF number; then, for each, the address where its entry value is saved.
 * The stack pointer's slot is where a realigned frame keeps the CFA. A state is never changed once shared.
 */
export type State = readonly number[];

/** `Array.with` and `map` would box every number, and slow all code that reads states. */
export function changed(state: State, at: number, value: number): State {
  const copy = state.slice();
  copy[at] = value;
  return copy;
}

/** A calling convention. Registers go by DWARF number. */
export interface Convention {
  count: number;
  sp: number;
  fp: number;
  /** Holds the return address. */
  link: number;
  /** The registers that a caller can rely on, and `link`. */
  kept: number[];
  /** Those that a call may change. */
  scratch: number[];
  /** Whether compilers go by a frame pointer even while the stack pointer would do. */
  prefersFp: boolean;
  entry: State;
  /** Of a thread's first function. */
  outermost: State;
}

export function conventionOf(architecture: Architecture): Convention {
  const { dwarfRegisters: names, linkRegister, pc } = architecture;
  const isX86 = architecture === X86_64;
  const [sp, fp, link] = [architecture.sp, architecture.framePointer, linkRegister ?? pc].map((name) =>
    names.indexOf(name),
  );
  const count = names.length;
  const saved = isX86 ? [3, 6, 12, 13, 14, 15] : [19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29];
  const kept = [...saved, link];
  const entry = new Array<number>(count * 2).fill(NaN);
  for (const register of linkRegister ? kept : saved) entry[register] = entryValue(register);
  entry[sp] = CFA;
  if (!linkRegister) entry[sp] = entry[count + link] = CFA - 8;
  const scratch = [...names.keys()].filter((register) => register !== sp && !saved.includes(register));
  const outermost = changed(changed(entry, link, 0), count + link, NaN);
  return { count, sp, fp, link, kept, scratch, prefersFp: isX86, entry, outermost };
}

export const isOutermost = (state: State, { link }: Convention): boolean => state[link] === 0;

export const isFrameless = (state: State, { sp, entry }: Convention): boolean => state[sp] === entry[sp];

export function canRecover(state: State, register: number, { count }: Convention): boolean {
  return !Number.isNaN(state[count + register]) || state.includes(entryValue(register));
}

/** It points to where the caller's is saved. */
export function hasFramePointer(state: State, { count, fp }: Convention): boolean {
  return state[fp] === state[count + fp];
}

/** What holds on both paths. It is `first` itself if that says no more. */
export function meet(first: State, second: State): State {
  if (first === second) return first;
  let both: number[] | undefined;
  for (let at = 0; at < first.length; at++)
    if (first[at] !== second[at] && !Number.isNaN(first[at])) (both ??= first.slice())[at] = NaN;
  return both ?? first;
}

/** No compiler would let paths in these states join. */
export function conflict(first: State, second: State, convention: Convention): boolean {
  if (first === second) return false;
  const { sp, fp, kept, count } = convention;
  const sharesFp = hasFramePointer(first, convention) && first[fp] === second[fp];
  if (!sharesFp && Math.abs(first[sp] - second[sp]) > 0) return true;
  return kept.some(
    (register) =>
      first[count + register] !== second[count + register] &&
      first.indexOf(entryValue(register)) !== second.indexOf(entryValue(register)) &&
      canRecover(first, register, convention) &&
      canRecover(second, register, convention),
  );
}
