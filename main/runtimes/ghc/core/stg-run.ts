// Haskell code has a stack of its own. On the native one it all runs within the frame of the runtime's StgRun.
import { AARCH64, type Architecture } from '../../../target/architecture.ts';
import type { Cursor } from '../../../unwind/cursor.ts';
import { tableRule } from '../../../unwind/plans.ts';
import { makeRule, type Rule } from '../../../unwind/rule.ts';
import type { Plan } from '../../../unwind/walk.ts';

const SCRATCH_BYTES = 0x4000;
/** To call C, Haskell code aligns the stack and pushes arguments. */
const MAX_PUSHED_WORDS = 32;

interface StgRunFrame {
  /** Upwards from the scratch space. The last is the return address. */
  saved: string[];
  /** How far StgRun's frame reaches above the scratch space, or NaN if the address does not follow a call of it. */
  bytesAbove(cursor: Cursor, returnAddress: number): number;
}

function i32At(cursor: Cursor, address: number): number {
  let value = 0;
  for (let at = 3; at >= 0; at--) value = (value << 8) | cursor.byte(address + at);
  return value;
}

const X86 = {
  call: 0xe8,
  /** sub $0x4000, %rsp */
  reserve: [0x48, 0x81, 0xec, 0x00, 0x40, 0, 0],
  maxPrologueBytes: 16,
};

const X86_64_FRAME: StgRunFrame = {
  saved: ['rbx', 'rbp', 'r12', 'r13', 'r14', 'r15', 'rip'],
  bytesAbove(cursor, address) {
    if (cursor.byte(address - 5) !== X86.call) return NaN;
    const start = address + i32At(cursor, address - 4);
    for (let at = 0; at < X86.maxPrologueBytes; at++)
      if (cursor.holds(start + at, X86.reserve)) return this.saved.length * 8;
    return NaN;
  },
};

const ARM = {
  /** The top six bits of bl. */
  call: 0b100101,
  /** sub sp, sp, #0x4000 */
  reserve: 0xd14013ff | 0,
  maxPrologueBytes: 160,
};

/** By `stp a, b, [sp, #-n]!`, `str a, [sp, #-n]!` or `sub sp, sp, #n`. */
function bytesPushed(word: number): number {
  const matches = (mask: number, bits: number): boolean => (word & mask) === (bits | 0);
  if (matches(0xffc003e0, 0xa98003e0) || matches(0xffc003e0, 0x6d8003e0)) return -8 * ((word << 10) >> 25);
  if (matches(0xffe00fe0, 0xf8000fe0)) return -((word << 11) >> 23);
  return matches(0xffc003ff, 0xd10003ff) ? (word >> 10) & 0xfff : 0;
}

const AARCH64_FRAME: StgRunFrame = {
  saved: 'd14 d15 d12 d13 d10 d11 d8 d9 x27 x28 x25 x26 x23 x24 x21 x22 x19 x20 x16 x17 x29 x30'.split(' '),
  // It is assembly inside a C function, so the compiler's own frame lies above what it saves.
  bytesAbove(cursor, address) {
    const call = i32At(cursor, address - 4);
    if (call >>> 26 !== ARM.call) return NaN;
    const start = address - 4 + ((call << 6) >> 4);
    for (let at = 0, bytes = 0; at < ARM.maxPrologueBytes; at += 4) {
      const word = i32At(cursor, start + at);
      if (word === ARM.reserve) return bytes;
      bytes += bytesPushed(word);
    }
    return NaN;
  },
};

/** Plans that step from Haskell code to StgRun's caller. They go before all others, and need no symbols. */
export function stgRunPlans({ machine, dwarfRegisters }: Architecture): Plan[] {
  const frame = machine === AARCH64.machine ? AARCH64_FRAME : X86_64_FRAME;
  const numbers = frame.saved.map((name) => dwarfRegisters.indexOf(name));
  const ruleFor = (cursor: Cursor): Rule | null => {
    if (!cursor.code?.tables) return null;
    // The tables that `ghc -g` makes follow the Haskell stack, and so say where the native one stays.
    const own = tableRule(cursor);
    if (own && !own.others.some(({ register }) => register === cursor.spRegister)) return null;
    if (own?.isSignal) return null;
    for (let pushed = 0; pushed < MAX_PUSHED_WORDS; pushed++) {
      const below = SCRATCH_BYTES + pushed * 8;
      const address = cursor.returnAddressAt(cursor.sp + below + (numbers.length - 1) * 8);
      const above = cursor.codeAt(address) ? frame.bytesAbove(cursor, address) : NaN;
      if (!(above >= numbers.length * 8)) continue;
      const saved = numbers.flatMap((number, index) => (number < 0 ? [] : [number, index * 8 - above]));
      return makeRule(cursor.spRegister, below + above, numbers[numbers.length - 1], { saved });
    }
    return null;
  };
  return [{ method: 'stg-run', isGuess: false, ruleFor }];
}
