// Unwind rules from the frame sizes in Go's pclntab.
import type { GoFunction, Pclntab } from '../debuginfo/go/pclntab.ts';
import type { Architecture } from '../target/architecture.ts';
import { makeRule, type Rule } from './rule.ts';

const WORD = 8;
/** With a link register, a signal handler that fakes a call first saves that register in so many bytes. */
export const INJECTION_BYTES = 16;

/** A signal handler made it look called, so its return address is that of the instruction which was to run. */
export const isInjected = ({ name }: GoFunction): boolean =>
  /^runtime\.(?:sigpanic0?|asyncPreempt|debugCallV2)$/.test(name);

/** The runtime's own stacks start where it came onto them. A callback's frame is made to look like any other. */
export const startsStack = ({ name, isTopFrame, writesSp }: GoFunction): boolean =>
  (isTopFrame || writesSp) && !/^runtime\.(?:sigtramp|cgocallback)$/.test(name);

export function goRuleAt(table: Pclntab, architecture: Architecture, pc: number): Rule | null {
  const func = table.functionAt(pc);
  // A handler returns to the very start of the trampoline.
  if (!func || table.functionAt(pc + 1)?.name.startsWith('runtime.sigreturn')) return null;
  const { dwarfRegisters, linkRegister, framePointer } = architecture;
  const [sp, fp, link] = [architecture.sp, framePointer, linkRegister ?? architecture.pc].map((name) =>
    dwarfRegisters.indexOf(name),
  );
  // A goroutine's first function returns to the second instruction of `goexit`.
  if (startsStack(func)) return makeRule(sp, 0, link, { isOutermost: true });
  const delta = table.spDelta(func, pc);
  if (delta < 0) return null;
  // CFA = sp + delta + 8, pc = [CFA - 8] and, in a function with a frame, fp = [CFA - 16].
  if (linkRegister === null)
    return makeRule(sp, delta + WORD, link, {
      saved: [link, -WORD, ...(delta > 0 ? [fp, -2 * WORD] : [])],
      isInjected: isInjected(func),
    });
  // CFA = sp + delta and, in a function with a frame, pc = [sp] and fp = [sp - 8].
  if (delta === 0) return makeRule(sp, 0, link);
  if (!isInjected(func)) return makeRule(sp, delta, link, { saved: [link, -delta, fp, -delta - WORD] });
  // The interrupted function may still need its link register.
  const [size, counter] = [delta + INJECTION_BYTES, dwarfRegisters.indexOf(architecture.pc)];
  const saved = [counter, -size, link, -INJECTION_BYTES, fp, -size - WORD];
  return makeRule(sp, size, counter, { saved, isInjected: true });
}
