import { type Expression, registerPlus } from '../expression.ts';
import { makeRule, type Recovery, type Rule } from '../rule.ts';
import {
  ALIGNED,
  baseOf,
  CFA,
  type Convention,
  entryValue,
  hasFramePointer,
  isOutermost,
  type State,
} from './frame-state.ts';

/** Null if the state has lost the frame or the return address. `isDynamic`: its function's frame varies in size. */
export function ruleOf(state: State, convention: Convention, isDynamic: boolean): Rule | null {
  const { count, sp, fp, link, kept, prefersFp } = convention;
  if (isOutermost(state, convention)) return makeRule(sp, 0, link, { isOutermost: true });
  const usual = (prefersFp || isDynamic) && hasFramePointer(state, convention) ? [fp, sp] : [sp, fp];
  const usualOn = (base: number): number | undefined =>
    usual.find((register) => baseOf(state[register]) === base);
  /** A realigned frame is at no fixed distance from the CFA. */
  const aligned = (slot: number, isRead: boolean): Expression | null => {
    const register = baseOf(slot) === ALIGNED ? usualOn(ALIGNED) : undefined;
    return register === undefined ? null : registerPlus(register, slot - state[register], isRead);
  };

  const saved: number[] = [];
  const others: Recovery[] = [];
  for (const register of kept) {
    const slot = state[count + register];
    const expression = aligned(slot, false);
    const from = state.indexOf(entryValue(register));
    if (baseOf(slot) === CFA) saved.push(register, slot - CFA);
    else if (expression) others.push({ register, kind: 'saved-at', expression });
    else if (state[register] === entryValue(register)) continue;
    else if (from >= 0) others.push({ register, kind: 'copy', from });
    else if (register === link) return null;
    else others.push({ register, kind: 'undefined' });
  }

  const cfaExpression = usualOn(CFA) === undefined ? aligned(state[count + sp], true) : null;
  if (cfaExpression) return makeRule(sp, 0, link, { cfaExpression, saved, others });
  // Failing those, the deepest address is the likeliest to be the end of a loop that probes the stack.
  const base =
    usualOn(CFA) ??
    state.indexOf(Math.min(...state.slice(0, count).filter((value) => baseOf(value) === CFA)));
  return base < 0 ? null : makeRule(base, CFA - state[base], link, { saved, others });
}

/** Whether two states are sure to give one rule. Most instructions change only registers that no rule uses. */
export function haveSameRule(first: State, second: State, { count, sp, fp, kept }: Convention): boolean {
  if (first === second) return true;
  const isSame = (at: number): boolean => Object.is(first[at], second[at]);
  const isSavedAlike = (register: number): boolean =>
    isSame(count + register) &&
    (!Number.isNaN(first[count + register]) ||
      first.indexOf(entryValue(register)) === second.indexOf(entryValue(register)));
  const base = baseOf(first[sp]) === CFA ? sp : fp;
  return baseOf(first[base]) === CFA && isSame(sp) && isSame(fp) && kept.every(isSavedAlike);
}
