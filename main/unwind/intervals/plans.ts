// The two unwind plans that need no unwind tables, and the check that a caller found by either must pass.
import type { Architecture } from '../../target/architecture.ts';
import type { Code, Cursor } from '../cursor.ts';
import { makeRule } from '../rule.ts';
import type { Plan } from '../walk.ts';
import type { RuleInterval } from './code-analysis.ts';

const WORD = 8;
const MAX_SCANNED_WORDS = 1024;

/** The one interval that a walk holds: that of the last frame it asked about. */
class HeldInterval {
  private code: Code | undefined;
  private interval: RuleInterval | null = null;

  at({ code, lookupPc }: Cursor): RuleInterval | null {
    if (!code?.machineCode) return null;
    const { interval } = this;
    const stated = lookupPc - code.bias;
    if (code === this.code && interval && stated >= interval.start && stated < interval.end) return interval;
    this.code = code;
    return (this.interval = code.machineCode.intervalAt(stated));
  }
}

/** Whether the call before a return address can have led to the cursor's function. NaN is any function. */
function canReturnTo(cursor: Cursor, address: number, entry: number): boolean {
  const caller = cursor.codeAt(address - 1);
  const machineCode = caller?.machineCode;
  const target = machineCode ? machineCode.callBefore(address - caller.bias) : null;
  if (!machineCode || target === null) return false;
  const isOwnModule = machineCode === cursor.code?.machineCode;
  if (Number.isNaN(target) || (isOwnModule && (target === entry || Number.isNaN(entry)))) return true;
  const reached = machineCode.tailCallsFrom(target);
  return reached.has(NaN) || (isOwnModule && reached.has(entry));
}

/** The same for a prepared step, whose caller may be the kernel, or code that cannot be read. */
export function followsCall(cursor: Cursor, entry = NaN): boolean {
  const { callerPc, architecture } = cursor;
  return (
    canReturnTo(cursor, callerPc, entry) ||
    cursor.codeAt(callerPc - 1)?.tables === null ||
    cursor.holds(callerPc, architecture.trampoline.code)
  );
}

export function machineCodePlans(architecture: Architecture): { intervals: Plan; scan: Plan } {
  const { dwarfRegisters, linkRegister, pc } = architecture;
  const [sp, link] = [architecture.sp, linkRegister ?? pc].map((name) => dwarfRegisters.indexOf(name));
  const held = new HeldInterval();
  const entryOf = (cursor: Cursor): number => held.at(cursor)?.entry ?? NaN;

  const intervals: Plan = {
    method: 'intervals',
    isGuess: false,
    ruleFor(cursor) {
      const rule = held.at(cursor)?.rule ?? null;
      return rule && !rule.isOutermost && Number.isNaN(cursor.register(rule.cfaRegister)) ? null : rule;
    },
    confirms: (cursor) => followsCall(cursor, entryOf(cursor)),
  };
  const scan: Plan = {
    method: 'scan',
    isGuess: true,
    ruleFor(cursor) {
      const entry = entryOf(cursor);
      if (linkRegister && cursor.wasInterrupted && canReturnTo(cursor, cursor.register(link), entry))
        return makeRule(sp, 0, link);
      for (let offset = 0; offset < MAX_SCANNED_WORDS * WORD; offset += WORD) {
        if (canReturnTo(cursor, cursor.returnAddressAt(cursor.sp + offset), entry))
          return makeRule(sp, offset + WORD, link, { saved: [link, -WORD] });
      }
      return null;
    },
  };
  return { intervals, scan };
}
