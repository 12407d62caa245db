// Sweeps a range of code from start to end. Wherever no flow (`flow.ts`) has arrived yet, it guesses an entry
// state and starts another.
import { type AddressRange, byStart } from '../../target/module.ts';
import { type Flow, flowFrom, type Ground, type Program } from './flow.ts';
import { changed, isFrameless, type State } from './frame-state.ts';
import { isGap, mayEndCode } from './instructions.ts';
import { type Interval, intervalsOf, Routine } from './routine.ts';

/** Compiled code takes less than one step for each byte. */
const STEPS_PER_BYTE = 8;
const MIN_STEPS = 1000;

export interface Survey extends AddressRange {
  intervals: Interval[];
  /** The state at each jump that leaves. */
  exits: Map<number, State>;
  /** Sorted: where the pieces start that nothing here explains. */
  loose: number[];
}

/** What flows have settled so far. */
export class Surveyor {
  readonly ground: Ground;
  private readonly settled = new Map<number, { state: State; length: number }>();
  private readonly flows: [Flow, Routine][] = [];

  /** `earlier` gives the states that another survey of the same code settled. */
  constructor(
    program: Program,
    { start, end }: AddressRange,
    earlier?: (address: number) => State | undefined,
  ) {
    const settledAt = (address: number): State | undefined =>
      this.settled.get(address)?.state ?? earlier?.(address);
    this.ground = { ...program, start, end, settledAt, budget: MIN_STEPS + (end - start) * STEPS_PER_BYTE };
  }

  settle(flow: Flow, routine: Routine): void {
    flow.steps.forEach((step, address) => this.settled.set(address, step));
    routine.add(flow, this.ground.convention);
    this.flows.push([flow, routine]);
  }

  /** The flow from an address in whichever of some states fits the code best, if any does. */
  fitting(address: number, states: State[]): Flow | undefined {
    let misaligned: Flow | undefined;
    for (const state of states) {
      const flow = flowFrom(this.ground, address, state, 'likely');
      if (flow.isSound && flow.isAligned) return flow;
      if (flow.isSound) misaligned ??= flow;
    }
    return misaligned;
  }

  /** Offers `explain` the start of each piece in turn. It settles a flow from there, or leaves it loose. */
  sweep(explain: (address: number) => void): Survey {
    const { start, end, instructions, convention } = this.ground;
    const loose: number[] = [];
    for (let address = start, isInPiece = false; address < end;) {
      const step = this.settled.get(address);
      if (step) {
        address += step.length;
        isInPiece = false;
        continue;
      }
      const instruction = instructions.read(address);
      if (!isInPiece && !isGap(instruction) && !this.ground.settledAt(address)) {
        explain(address);
        if (this.settled.has(address)) continue;
        loose.push(address);
        isInPiece = true;
      }
      if (mayEndCode(instruction)) isInPiece = false;
      address += instruction.length;
    }
    const exits = new Map<number, State>();
    for (const [flow] of this.flows) for (const [address, { state }] of flow.exits) exits.set(address, state);
    const intervals = this.flows.flatMap(([flow, routine]) => intervalsOf(flow, routine, convention));
    // A jump past a prefix makes intervals overlap, and an address must have only one.
    intervals
      .sort(byStart)
      .forEach((own, at) => (own.end = Math.min(own.end, intervals.at(at + 1)?.start ?? end)));
    return { start, end, intervals, exits, loose };
  }
}

/** Finds the functions of a region, with the targets of their jump tables. */
export function surveyRegion(program: Program, region: AddressRange): Survey {
  const { bounds, convention } = program;
  const surveyor = new Surveyor(program, region);
  const halts = new Map<number, State>();
  let current: Routine | undefined;
  const settle = (flow: Flow, routine: Routine): void => {
    surveyor.settle(flow, (current = routine));
    for (const [address, state] of flow.halts) halts.set(address, state);
  };

  const range = program.code.rangeAt(region.start);
  return surveyor.sweep((address) => {
    if (range?.isStubs) {
      const { sp, entry, count, link } = convention;
      // Where calls push, a stub that binds its symbol pushes a number and jumps to the table's first entry.
      const isBinder = range.isLazy && address === range.start && !Number.isNaN(entry[count + link]);
      const state = isBinder ? changed(entry, sp, entry[sp] - 8) : entry;
      return settle(flowFrom(surveyor.ground, address, state, 'certain'), new Routine(address, true));
    }
    if (address === region.start && bounds.isEntry(address)) {
      const state = bounds.isProgramEntry(address) ? convention.outermost : convention.entry;
      return settle(flowFrom(surveyor.ground, address, state, 'certain'), new Routine(address, true));
    }
    const isLikely = bounds.isLikelyEntry(address);
    const switches = current?.switches ?? [];
    const own = flowFrom(surveyor.ground, address, convention.entry, isLikely ? 'likely' : 'doubtful');
    // A case of a function that has no frame looks like a function itself.
    const mayBeCase = !isLikely && switches.some((state) => isFrameless(state, convention));
    const halted = halts.get(address);
    const inner =
      own.isSound && own.isProven && !mayBeCase
        ? undefined
        : surveyor.fitting(address, halted ? [halted, ...switches] : switches);
    if (inner && current) settle(inner, current);
    else if (own.isSound && (own.isProven || isLikely)) settle(own, new Routine(address, true));
  });
}
