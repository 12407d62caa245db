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
const isCacheable = (method: UnwindMethod, wasInterrupted: boolean): boolean =>
  method === (wasInterrupted ? 'registers' : 'tables');

/** Making the slots takes as long as this many steps, which is more than most dumps have. */
export const STEPS_BEFORE_CACHING = 200;

/** Direct-mapped, by program counter. */
class Slots {
  readonly pcs = new Float64Array(SLOT_COUNT);
  readonly numbers = new Int32Array(SLOT_COUNT);
  readonly codes = new Array<Code | undefined>(SLOT_COUNT).fill(undefined);
  readonly rules = new Array<Rule | null>(SLOT_COUNT).fill(null);
}

/**
 * Walks whole stacks. Most frames are at an address that was met before and has a plain rule in the
 * tables, so those skip the plans, the look-up of the rule and the numbering.
 */
export class CachedWalk {
  private readonly walk: Walk;
  private readonly numberOf: NumberFrame;
  private slots: Slots | null = null;
  private stepsWithoutSlots = 0;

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
      if (this.slots && isCacheable(cursor.method, cursor.wasInterrupted)) this.follow(this.slots, stack);
      const { pc, lookupPc, method, wasInterrupted, code } = cursor;
      more = walk.step();
      const isSignal = more && cursor.method === 'signal';
      const number = this.numberOf({ pc, method, wasInterrupted, code, isSignal });
      stack.push(number);
      if (!more || !isCacheable(method, wasInterrupted) || cursor.method !== 'tables') continue;
      if (!this.slots && ++this.stepsWithoutSlots < STEPS_BEFORE_CACHING) continue;
      const rule = code?.tables?.ruleAt(lookupPc - code.bias);
      if (!rule || !cursor.canStride(rule)) continue;
      const slot = firstSlot(wasInterrupted) + (pc & SLOT_MASK);
      const slots = (this.slots ??= new Slots());
      slots.pcs[slot] = pc;
      slots.numbers[slot] = number;
      slots.codes[slot] = code;
      slots.rules[slot] = rule;
    }
  }

  private follow({ pcs, numbers, codes, rules }: Slots, stack: IntList): void {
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
