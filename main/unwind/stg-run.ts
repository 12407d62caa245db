// Haskell code has a stack of its own. On the native one it all runs within the frame of the runtime's StgRun.
import { type Architecture, X86_64 } from '../target/architecture.ts';
import type { Cursor } from './cursor.ts';
import { tableRule } from './plans.ts';
import { makeRule } from './rule.ts';
import type { Plan } from './walk.ts';

const SCRATCH_BYTES = 0x4000;
const SAVED = ['rbx', 'rbp', 'r12', 'r13', 'r14', 'r15', 'rip'];
/** To call C, Haskell code aligns the stack and pushes arguments. */
const MAX_PUSHED_WORDS = 32;
const CALL = 0xe8;
/** sub $0x4000, %rsp, which is among StgRun's first instructions. */
const RESERVE = [0x48, 0x81, 0xec, 0x00, 0x40, 0, 0];
const MAX_PROLOGUE_BYTES = 16;

function returnsFromStgRun(cursor: Cursor, address: number): boolean {
  if (!cursor.codeAt(address) || cursor.byte(address - 5) !== CALL) return false;
  let distance = 0;
  for (let at = 1; at <= 4; at++) distance = (distance << 8) | cursor.byte(address - at);
  for (let at = 0; at < MAX_PROLOGUE_BYTES; at++)
    if (cursor.holds(address + distance + at, RESERVE)) return true;
  return false;
}

/** Plans that step from Haskell code to StgRun's caller. They go before all others, and need no symbols. */
export function stgRunPlans(architecture: Architecture): Plan[] {
  if (architecture !== X86_64) return [];
  const numberOf = (name: string): number => architecture.dwarfRegisters.indexOf(name);
  const saved = SAVED.flatMap((name, index) => [numberOf(name), (index - SAVED.length) * 8]);
  const rules = Array.from({ length: MAX_PUSHED_WORDS }, (_, pushed) =>
    makeRule(numberOf('rsp'), SCRATCH_BYTES + (SAVED.length + pushed) * 8, numberOf('rip'), { saved }),
  );
  const ruleFor: Plan['ruleFor'] = (cursor) => {
    if (!cursor.code?.tables) return null;
    // The tables that `ghc -g` makes follow the Haskell stack, and so say where the native one stays.
    const own = tableRule(cursor);
    if (own && !own.others.some(({ register }) => register === cursor.spRegister)) return null;
    if (own?.isSignal) return null;
    return (
      rules.find(({ cfaOffset }) => returnsFromStgRun(cursor, cursor.word(cursor.sp + cfaOffset - 8))) ?? null
    );
  };
  return [{ method: 'stg-run', isGuess: false, ruleFor }];
}
