import type { UnwindMethod } from '../../shared/contract.ts';
import { METHOD_TEXTS } from '../../shared/text/threads.ts';
import { PairIndex } from '../models/interning.ts';

/** A native frame before it is symbolicated. */
export interface RawFrame {
  pc: number;
  /** The program counter to symbolicate: one less than a return address, so that it lies in the call. */
  lookupPc: number;
  method: UnwindMethod;
  /** It is the trampoline that a signal handler returns to. */
  isSignal: boolean;
}

/** All the frames of a `RawFrames`, as plain data. */
export interface RawFrameKeys {
  firsts: Int32Array;
  seconds: Int32Array;
}

const METHODS = Object.keys(METHOD_TEXTS) as UnwindMethod[];
const INTERRUPTED = 1;
const SIGNAL = 2;
const METHOD_SHIFT = 2;
const METHOD_MASK = 15;
const HIGH_SHIFT = 6;

/** Interns the frames that stack walks find, so that each distinct one is symbolicated once, after all walks. */
export class RawFrames {
  /** A key is two integers: the low half of the program counter; and its high half, the method and two flags. */
  private readonly index = new PairIndex();
  /** Those in Haskell code, as far as they are marked. */
  readonly inHaskell = new Set<number>();

  get size(): number {
    return this.index.size;
  }

  add(pc: number, method: UnwindMethod, wasInterrupted: boolean, isSignal: boolean): number {
    const flags = (wasInterrupted ? INTERRUPTED : 0) | (isSignal ? SIGNAL : 0);
    const high = (pc / 2 ** 32) << HIGH_SHIFT;
    return this.index.intern(pc | 0, high | (METHODS.indexOf(method) << METHOD_SHIFT) | flags);
  }

  keys(): RawFrameKeys {
    return { firsts: this.index.firsts.toColumn(), seconds: this.index.seconds.toColumn() };
  }

  /** Gives the number that each has here. */
  addAll({ firsts, seconds }: RawFrameKeys): Int32Array {
    return firsts.map((first, at) => this.index.intern(first, seconds[at]));
  }

  /** A frame is in Haskell code if it took StgRun's frame to find its caller. */
  markHaskell(stack: Int32Array): void {
    const [rests, method] = [this.index.seconds.values, METHODS.indexOf('stg-run')];
    for (let at = 1; at < stack.length; at++)
      if (((rests[stack[at]] >> METHOD_SHIFT) & METHOD_MASK) === method) this.inHaskell.add(stack[at - 1]);
  }

  at(rawFrame: number): RawFrame {
    const rest = this.index.seconds.values[rawFrame];
    const pc = (rest >> HIGH_SHIFT) * 2 ** 32 + (this.index.firsts.values[rawFrame] >>> 0);
    // An address in the top half, such as that of the vsyscall page, came out negative.
    const address = pc < 0 ? pc + 2 ** 64 : pc;
    return {
      pc: address,
      lookupPc: rest & (INTERRUPTED | SIGNAL) ? address : address - 1,
      method: METHODS[(rest >> METHOD_SHIFT) & METHOD_MASK],
      isSignal: (rest & SIGNAL) !== 0,
    };
  }
}
