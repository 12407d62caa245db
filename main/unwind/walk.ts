import type { StackEnd, UnwindMethod } from '../../shared/contract.ts';
import type { Architecture } from '../target/architecture.ts';
import { type CodeMap, Cursor, type StackMemory } from './cursor.ts';
import type { Rule } from './rule.ts';

/** One way to find a frame's caller. */
export interface Plan {
  method: UnwindMethod;
  /** Its rules may not hold, so a caller counts only if it is in code. */
  isGuess: boolean;
  /** Null if it has none for this frame. The rule is used before the plan is asked again. */
  ruleFor(cursor: Cursor): Rule | null;
  /** Whether the caller that its rule has prepared can be believed. */
  confirms?(cursor: Cursor): boolean;
}

/** Walks native stacks a frame at a time. For each frame, the first plan that gives a sound caller is used. */
export class Walk {
  readonly cursor: Cursor;
  /** Why the last `step` found no caller. */
  end: StackEnd = 'complete';
  private readonly plans: Plan[];
  private hasScanned = false;

  constructor(architecture: Architecture, plans: Plan[]) {
    this.cursor = new Cursor(architecture);
    this.plans = plans;
  }

  /** Puts the cursor on a stack's innermost frame. One walk serves any number of stacks. */
  start(registers: Float64Array, memory: StackMemory, map: CodeMap): void {
    this.cursor.reset(registers, memory, map);
    this.hasScanned = false;
  }

  /** Moves the cursor to the caller, if there is one. */
  step(): boolean {
    const { cursor, plans } = this;
    let end: StackEnd | null = null;
    for (let index = 0; index < plans.length; index++) {
      const plan = plans[index];
      // Where the stack is known to end or to be damaged, a scan would find only stale addresses.
      if (plan.method === 'scan' && end !== null) continue;
      const rule = plan.ruleFor(cursor);
      if (rule === null) continue;
      // A guess that fails says something about the stack only if it has held so far.
      const isConclusive = !plan.isGuess || cursor.method === plan.method;
      const failure = rule.isOutermost ? null : cursor.prepare(rule);
      if (failure !== null) {
        if (isConclusive && (!plan.isGuess || failure === 'loop')) end ??= failure;
      } else if (
        rule.isOutermost ||
        (cursor.callerPc === 0 && !rule.isSignal && plan.method !== 'intervals')
      ) {
        if (isConclusive) return this.stop(end ?? 'complete');
      } else if ((!plan.isGuess || cursor.codeAt(cursor.callerPc - 1)) && plan.confirms?.(cursor) !== false) {
        this.hasScanned ||= plan.method === 'scan';
        cursor.advance(rule, plan.method);
        return true;
      }
    }
    return this.stop(end ?? (cursor.code ? 'no-rule' : 'damaged'));
  }

  private stop(end: StackEnd): false {
    this.end = this.hasScanned ? 'guessed' : end;
    return false;
  }
}
