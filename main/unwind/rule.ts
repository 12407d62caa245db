import type { Expression } from './expression.ts';

/** A register's value in the caller, where that is not simply saved near the CFA. */
export type Recovery = { register: number } & (
  | { kind: 'undefined' }
  /** CFA + offset. */
  | { kind: 'value'; offset: number }
  | { kind: 'copy'; from: number }
  /** The expression starts with the CFA, and gives the value or the address that it is saved at. */
  | { kind: 'computed' | 'saved-at'; expression: Expression }
);

/**
 * How to get from a frame to its caller. Registers go by DWARF number. Those not mentioned keep their
 * values, but for the stack pointer, which becomes the canonical frame address (CFA).
 */
export interface Rule {
  /** CFA = register + offset, unless there is an expression. */
  cfaRegister: number;
  cfaOffset: number;
  cfaExpression: Expression | null;
  /** Pairs of a register and an offset: register = [CFA + offset]. */
  saved: number[];
  others: Recovery[];
  /** The register that, once recovered, holds the caller's program counter. */
  returnRegister: number;
  /** That register's offset in `saved`, or 0. */
  returnOffset: number;
  /** The caller was interrupted, and may be on another stack. */
  isSignal: boolean;
  /** The caller was interrupted on this stack, by a handler that faked the call. */
  isInjected: boolean;
  /** There is no caller. */
  isOutermost: boolean;
  /** The caller's stack pointer is only known to be at or above the CFA. */
  losesSp: boolean;
}

/** Every rule is made here, so that all have one shape and the walk stays fast. */
export function makeRule(
  cfaRegister: number,
  cfaOffset: number,
  returnRegister: number,
  rest: Partial<Omit<Rule, 'cfaRegister' | 'cfaOffset' | 'returnRegister' | 'returnOffset'>> = {},
): Rule {
  const { cfaExpression = null, saved = [], others = [] } = rest;
  const { isSignal = false, isInjected = false, isOutermost = false, losesSp = false } = rest;
  const returnAt = saved.findLastIndex((value, at) => at % 2 === 0 && value === returnRegister);
  return {
    cfaRegister,
    cfaOffset,
    cfaExpression,
    saved,
    others,
    returnRegister,
    returnOffset: returnAt < 0 ? 0 : saved[returnAt + 1],
    isSignal,
    isInjected,
    isOutermost,
    losesSp,
  };
}
