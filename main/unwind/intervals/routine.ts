import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { AddressRange } from '../../target/module.ts';
import type { Rule } from '../rule.ts';
import type { Flow, Step } from './flow.ts';
import { baseOf, CFA, conflict, type Convention, isFrameless, type State } from './frame-state.ts';
import { haveSameRule, ruleOf } from './state-rule.ts';

/** Code that no branch leads to is tried in this many states at most. */
const MAX_CANDIDATES = 4;

/** A function, or a part of one that lies apart from the rest. */
export class Routine {
  readonly start: number;
  /** Calls lead to `start`. Otherwise it is a part, and which function they lead to is not known. */
  readonly isFunction: boolean;
  /** Where its jumps leave it for. NaN stands for anywhere. */
  readonly exits = new Set<number>();
  /** The different states at its jumps through tables, and at its calls. */
  readonly switches: State[] = [];
  readonly bodies: State[] = [];
  isDynamic = false;

  constructor(start: number, isFunction: boolean) {
    this.start = start;
    this.isFunction = isFunction;
  }

  add(flow: Flow, convention: Convention): void {
    const { count, sp, kept } = convention;
    const slots = (state: State): number =>
      kept.reduce((sum, register) => sum + (state[count + register] > 0 ? 1 : 0), 0);
    for (const { target } of flow.exits.values()) this.exits.add(target);
    for (const target of flow.joins) this.exits.add(target);
    // A tail call through an array of functions looks like a `switch`.
    if (flow.switches.values().some((state) => isFrameless(state, convention))) this.exits.add(NaN);
    for (const { state } of flow.steps.values()) this.isDynamic ||= baseOf(state[sp]) !== CFA;
    const gather = (best: State[], found: Map<number, State>): void => {
      for (const state of new Set(found.values())) {
        const isNew = best.every(
          (other) => conflict(other, state, convention) || slots(other) !== slots(state),
        );
        if (!isNew) continue;
        // The body of a function has saved the most registers, and pushed no arguments.
        best.push(state);
        best.sort((a, b) => slots(b) - slots(a) || b[sp] - a[sp] || 0).splice(MAX_CANDIDATES);
      }
    };
    gather(this.switches, flow.switches);
    gather(this.bodies, flow.calls);
  }
}

/** Instructions that have one rule. */
export interface Interval extends AddressRange {
  routine: Routine;
  state: State;
}

export const intervalRule = ({ state, routine }: Interval, convention: Convention): Rule | null =>
  ruleOf(state, convention, routine.isDynamic);

export function intervalsOf({ steps }: Flow, routine: Routine, convention: Convention): Interval[] {
  const intervals: Interval[] = [];
  let last: Interval | undefined;
  new Float64Array(steps.keys()).sort().forEach((address) => {
    const { state, length } = steps.get(address) as Step;
    if (last?.end === address && haveSameRule(last.state, state, convention)) last.end += length;
    else intervals.push((last = { start: address, end: address + length, routine, state }));
  });
  return intervals;
}

/** The last that starts at or below an address. */
export function intervalBefore(intervals: Interval[], address: number): Interval | undefined {
  return intervals[firstIndex(intervals.length, (at) => intervals[at].start > address) - 1];
}

export function intervalAt(intervals: Interval[], address: number): Interval | undefined {
  const interval = intervalBefore(intervals, address);
  return interval && address < interval.end ? interval : undefined;
}
