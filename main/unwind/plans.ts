import type { Unwinder } from '../../shared/input/ingest.ts';
import type { Architecture } from '../target/architecture.ts';
import type { Cursor } from './cursor.ts';
import { followsCall, machineCodePlans } from './intervals/plans.ts';
import { makeRule, type Rule } from './rule.ts';
import type { Plan } from './walk.ts';

/** What a module's tables say of the cursor's frame. */
export function tableRule({ code, lookupPc }: Cursor): Rule | null {
  return code?.tables ? code.tables.ruleAt(lookupPc - code.bias) : null;
}

/** The loader's start-up code makes its calls within this. */
const MAX_ENTRY_BYTES = 64;

function isAtLoaderEntry({ code, lookupPc }: Cursor): boolean {
  const distance = code?.loaderEntry ? lookupPc - code.bias - code.loaderEntry : NaN;
  return distance >= 0 && distance < MAX_ENTRY_BYTES;
}

/** The plans to try for each frame, in order. */
export function plansFor(architecture: Architecture, unwinder: Unwinder): Plan[] {
  const { dwarfRegisters, linkRegister, trampoline } = architecture;
  const numberOf = (name: string): number => dwarfRegisters.indexOf(name);
  const [pc, sp, fp] = [architecture.pc, architecture.sp, architecture.framePointer].map(numberOf);
  const link = linkRegister === null ? pc : numberOf(linkRegister);

  // Every register = [sp + its offset in the signal's context].
  const signalRule = makeRule(sp, 0, pc, {
    saved: trampoline.registers.flatMap((name, index) => [numberOf(name), trampoline.offset + index * 8]),
    isSignal: true,
  });
  // pc = [sp] and sp += 8; or pc = the link register.
  const entryRule = linkRegister === null ? makeRule(sp, 8, pc, { saved: [pc, -8] }) : makeRule(sp, 0, link);
  // pc = [fp + 8], sp = fp + 16 and fp = [fp]. With a link register, that pair may lie anywhere in the frame.
  const frameRule = makeRule(fp, 16, link, { saved: [fp, -16, link, -8], losesSp: linkRegister !== null });
  const lastFrameRule = makeRule(fp, 0, link, { isOutermost: true });

  const signal: Plan = {
    method: 'signal',
    isGuess: false,
    ruleFor: (cursor) => (cursor.holds(cursor.pc, trampoline.code) ? signalRule : null),
  };
  const tables: Plan = {
    method: 'tables',
    isGuess: false,
    ruleFor(cursor) {
      const rule = tableRule(cursor) ?? (isAtLoaderEntry(cursor) ? lastFrameRule : null);
      // Some kernels' tables for the trampoline follow only the frame pointer, which loses a leaf.
      return rule?.isSignal ? (signal.ruleFor(cursor) ?? rule) : rule;
    },
  };
  const entry: Plan = {
    method: 'entry',
    isGuess: true,
    ruleFor: ({ wasInterrupted, code }) => (wasInterrupted && !code ? entryRule : null),
  };
  const framePointer: Plan = {
    method: 'frame-pointer',
    isGuess: true,
    ruleFor: (cursor) => (cursor.register(fp) === 0 ? lastFrameRule : frameRule),
    confirms: (cursor) => followsCall(cursor),
  };
  const { intervals, scan } = machineCodePlans(architecture);
  const untabled: Plan = {
    ...intervals,
    ruleFor: (cursor) => (tableRule(cursor) ? null : intervals.ruleFor(cursor)),
  };
  // Where machine code gave a caller that was refused, a frame pointer may be an outer frame's, and skip some.
  const framePointerIf = (isRefused: boolean): Plan => ({
    ...framePointer,
    method: isRefused ? 'scan' : 'frame-pointer',
    ruleFor: (cursor) =>
      (untabled.ruleFor(cursor) !== null) === isRefused ? framePointer.ruleFor(cursor) : null,
  });
  const choices: Record<Unwinder, Plan[]> = {
    auto: [tables, signal, entry, untabled, framePointerIf(false), framePointerIf(true), scan],
    tables: [tables, signal, entry],
    intervals: [signal, entry, intervals, scan],
    'frame-pointer': [signal, entry, framePointer],
  };
  return choices[unwinder];
}
