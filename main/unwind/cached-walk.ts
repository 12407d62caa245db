import type { UnwindMethod } from '../../shared/contract.ts';
import type { IntList } from '../models/columns.ts';
import type { Code, Cursor } from './cursor.ts';
import type { Rule } from './rule.ts';
import type { Walk } from './walk.ts';

/** Numbers a frame that the cursor has just left. */
export type NumberFrame = (frame: LeftFrame) => number;

export interface LeftFrame extends Pick<Cursor, 'pc' | 'method' | 'wasInterrupted' | 'code'> {
  /** It is the trampoline that a signal handler returns to. */
  isSignal: boolean;
}

const SLOT_MASK = 0x3fff;
/** Innermost frames are many and seldom met, so they have slots of their own, after those of callers. */
const SLOT_COUNT = 2 * (SLOT_MASK + 1);

const firstSlot = (wasInterrupted: boolean): number => (wasInterrupted ? SLOT_MASK + 1 : 0);
const isCacheable = (method: UnwindMethod): boolean => method === 'tables' || method === 'registers';

/**
 * Walks whole stacks. Most frames are at an address that was met before and has a plain rule in the
 * tables, so those skip the plans, the look-up of the rule and the numbering.
 */
export class CachedWalk {
  private readonly walk: Walk;
  private readonly numberOf: NumberFrame;
  // Direct-mapped, by program counter.
  private readonly pcs = new Float64Array(SLOT_COUNT);
  private readonly numbers = new Int32Array(SLOT_COUNT);
  private readonly codes = new Array<Code | undefined>(SLOT_COUNT).fill(undefined);
  private readonly rules = new Array<Rule | null>(SLOT_COUNT).fill(null);

  /** A frame's number must depend on nothing but what `numberOf` is given, where its code has tables. */
  constructor(walk: Walk, numberOf: NumberFrame) {
    this.walk = walk;
    this.numberOf = numberOf;
  }

  /** Goes from the walk's frame to the end, adding each frame's number to `stack`. */
  collect(stack: IntList): void {
    const { walk } = this;
    const { cursor } = walk;
    for (let more = true; more;) {
      if (isCacheable(cursor.method)) this.follow(stack);
      const { pc, lookupPc, method, wasInterrupted, code } = cursor;
      more = walk.step();
      const isSignal = more && cursor.method === 'signal';
      const number = this.numberOf({ pc, method, wasInterrupted, code, isSignal });
      stack.push(number);
      if (!more || !isCacheable(method) || cursor.method !== 'tables') continue;
      const rule = code?.tables?.ruleAt(lookupPc - code.bias);
      if (!rule || !cursor.canStride(rule)) continue;
      const slot = firstSlot(wasInterrupted) + (pc & SLOT_MASK);
      this.pcs[slot] = pc;
      this.numbers[slot] = number;
      this.codes[slot] = code;
      this.rules[slot] = rule;
    }
  }

  private follow(stack: IntList): void {
    const { pcs, numbers, codes, rules } = this;
    const { cursor } = this.walk;
    for (;;) {
      const slot = firstSlot(cursor.wasInterrupted) + (cursor.pc & SLOT_MASK);
      const rule = rules[slot];
      if (rule === null || pcs[slot] !== cursor.pc || codes[slot] !== cursor.code) return;
      if (!cursor.stride(rule)) return;
      stack.push(numbers[slot]);
    }
  }
}
