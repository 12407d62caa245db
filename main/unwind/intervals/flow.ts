// Forward dataflow analysis of machine code. It carries the frame's state from one instruction along every
// branch, until it reaches a fixed point.
import type { AddressRange } from '../../target/module.ts';
import type { Bounds } from './bounds.ts';
import type { CodeBytes } from './code-bytes.ts';
import type { NoReturn } from './no-return.ts';
import {
  baseOf,
  CFA,
  changed,
  conflict,
  type Convention,
  isFrameless,
  meet,
  type State,
} from './frame-state.ts';
import { FUNCTION_ALIGNMENT, type Instruction, type InstructionSet, pastGap } from './instructions.ts';
import { Machine } from './machine.ts';

/** All that is known of a module before any of it is analysed. */
export interface Program {
  code: CodeBytes;
  instructions: InstructionSet;
  convention: Convention;
  bounds: Bounds;
  noReturn: NoReturn;
}

/** Where a flow may go. */
export interface Ground extends Program, AddressRange {
  /** The state that an earlier flow left at an instruction. */
  settledAt(address: number): State | undefined;
  /** Instructions that may yet be run, so that no input takes long. */
  budget: number;
}

/** A call that a path assumes to return. */
interface Call {
  /** The first instruction after it, past any padding. */
  resume: number;
  previous: Call | null;
}

interface Path {
  address: number;
  state: State;
  call: Call | null;
}

export interface Step extends Path {
  length: number;
}

/** How sure it is that the state at the root is right. The less so, the sooner a flow gives up. */
export type Trust = 'certain' | 'likely' | 'doubtful';

const STACK_ALIGNMENT = 16;
const MAX_PASSES = 6;
const MAX_CALLS_SUSPECTED = 32;

export class Flow {
  readonly steps = new Map<number, Step>();
  /** The jumps that leave, by their addresses. A target of NaN is found at run time. */
  readonly exits = new Map<number, { target: number; state: State }>();
  /** Where, without a frame, it runs into code that was settled before: mostly functions that it ends by calling. */
  readonly joins = new Set<number>();
  /** The states at jumps through tables, and at calls, by their addresses. */
  readonly switches = new Map<number, State>();
  readonly calls = new Map<number, State>();
  /** Where it stopped after a call, because another function seems to start. */
  readonly halts = new Map<number, State>();
  /** Nothing that it does is at odds with the calling convention. */
  isSound = true;
  /** It does something that only code in the right state would: it returns, or calls from a proper frame. */
  isProven = false;
  /** Every call has the stack aligned, which compilers skip only for functions that they know. */
  isAligned = true;
  /** Addresses after calls that turned out never to return. */
  readonly deadEnds: number[] = [];
  /** The last call before the first fault. */
  suspect: Call | null = null;

  private readonly ground: Ground;
  private readonly trust: Trust;
  private readonly avoided: ReadonlySet<number>;
  private readonly machine: Machine;
  private readonly branches: Path[] = [];
  private readonly returns: Path[] = [];
  private isAbandoned = false;

  /** It does not return from calls to the `avoided` addresses. */
  constructor(ground: Ground, address: number, state: State, trust: Trust, avoided: ReadonlySet<number>) {
    this.ground = ground;
    this.trust = trust;
    this.avoided = avoided;
    this.machine = new Machine(ground.convention);
    // A branch is sure to be possible and a return from a call is not, so branches go first.
    let path: Path | undefined = { address, state, call: null };
    for (let returned = 0; path && !this.isAbandoned; path = this.branches.pop() ?? this.returns[returned++])
      this.follow(path);
  }

  private follow({ address, state, call }: Path): void {
    const { ground, machine } = this;
    for (let spComparedWith = NaN; address < ground.end;) {
      const joined = this.join(address, state, call);
      if (!joined) return;
      const instruction = ground.instructions.read(address);
      const { kind, length, target } = instruction;
      const step = { address, state: joined, call, length };
      this.steps.set(address, step);
      machine.begin(joined);
      if (kind === 'plain') ground.instructions.run(machine);
      else if (kind === 'call') return this.call(step, target);
      else if (kind === 'return') return this.leave(step);
      else if (kind === 'jump' || kind === 'switch') return this.jump(step, instruction);
      else if (kind === 'trap' || kind === 'filler') return;
      else if (!Number.isNaN(target)) this.branch(step, instruction, spComparedWith);
      if (machine.brokeConvention) this.fault(call);
      ({ state, spComparedWith } = machine);
      address += length;
    }
  }

  /** The state to go on in, or null if there is nothing new to learn. */
  private join(address: number, state: State, call: Call | null): State | null {
    const { ground } = this;
    if (ground.budget-- <= 0) this.abandon();
    if (this.isAbandoned) return null;
    const known = this.steps.get(address);
    const other = known?.state ?? ground.settledAt(address);
    if (!other) return state;
    if (!conflict(other, state, ground.convention)) {
      if (!known && isFrameless(state, ground.convention)) this.joins.add(address);
      const merged = meet(other, state);
      return known && merged !== other ? merged : null;
    }
    if (call?.resume === address && known?.call !== call) return null;
    if (known?.call?.resume === address && known.call !== call) this.deadEnds.push(address);
    else this.fault(call);
    return null;
  }

  private call({ address, length, state, call }: Step, target: number): void {
    const { ground, machine } = this;
    const sp = state[ground.convention.sp];
    this.calls.set(address, state);
    machine.returnFromCall();
    machine.branch();
    if (machine.brokeConvention) this.fault(call);
    if (baseOf(sp) !== CFA || sp % STACK_ALIGNMENT === 0) this.isProven = true;
    else if (this.trust === 'doubtful' && !call) this.abandon();
    else this.isAligned = false;
    const { instructions, bounds, noReturn } = ground;
    const resume = pastGap(instructions, address + length, ground.end);
    if (resume >= ground.end || this.avoided.has(resume)) return;
    // Cold parts lie end to end, and most end in a call that never returns.
    if (bounds.isJumpedInto(resume, ground) && (this.trust === 'doubtful' || noReturn.neverReturns(target)))
      return;
    const mayStartFunction = resume % FUNCTION_ALIGNMENT === 0 || this.makesFrame(resume);
    if (
      noReturn.isKnown(target) ||
      bounds.isLikelyEntry(resume) ||
      (mayStartFunction && noReturn.neverReturns(target))
    )
      this.halts.set(resume, machine.state);
    else
      this.returns.push({
        address: address + length,
        state: machine.state,
        call: { resume, previous: call },
      });
  }

  /** After a loop that probes a large frame a page at a time, the stack pointer is what it was compared with. */
  private branch(step: Step, instruction: Instruction, spComparedWith: number): void {
    const { machine } = this;
    const { sp } = this.ground.convention;
    machine.branch();
    let taken = machine.state;
    if (instruction.kind !== 'branch' && !Number.isNaN(spComparedWith)) {
      const [equal, unequal] = [changed(taken, sp, spComparedWith), changed(taken, sp, NaN)];
      taken = instruction.kind === 'branch-if-equal' ? equal : unequal;
      machine.begin(taken === equal ? unequal : equal);
    }
    this.jump({ ...step, state: taken }, instruction);
  }

  private jump(step: Step, { kind, target }: Instruction): void {
    const { address, state, call } = step;
    const { start, end, bounds, convention, code } = this.ground;
    const isBare = isFrameless(state, convention);
    if (Number.isNaN(target) && (kind === 'switch' || !isBare)) this.switches.set(address, state);
    else if (
      target >= start &&
      target < end &&
      !(isBare && kind === 'jump' && this.isTailCall(address, target))
    )
      this.branches.push({ address: target, state, call });
    else {
      this.exits.set(address, { target, state });
      if (!Number.isNaN(target) && (code.rangeAt(target)?.isStubs || bounds.isEntry(target)))
        this.leave(step);
    }
  }

  /** Of a jump without a frame. A function that is only ever jumped to shows itself by making one. */
  private isTailCall(site: number, target: number): boolean {
    if (this.ground.bounds.isLikelyEntry(target)) return true;
    if (target < site || this.steps.has(target) || this.branches.some(({ address }) => address === target))
      return false;
    return this.makesFrame(target);
  }

  private makesFrame(address: number): boolean {
    const { instructions, convention } = this.ground;
    const probe = new Machine(convention);
    if (instructions.read(address).kind === 'plain') instructions.run(probe);
    return !isFrameless(probe.state, convention);
  }

  private leave({ state, call }: Step): void {
    const { convention } = this.ground;
    if (isFrameless(state, convention)) this.isProven = true;
    else if (!Number.isNaN(state[convention.sp])) this.fault(call);
  }

  private fault(call: Call | null): void {
    if (this.isSound) this.suspect = call;
    this.isSound = false;
    if (!call && this.trust !== 'certain') this.abandon();
  }

  private abandon(): void {
    this.isAbandoned = true;
    this.isSound = false;
  }
}

/** A fault may mean that the flow ran past a call that never returns, and into the next function. */
function overrun(ground: Ground, { suspect }: Flow): number[] {
  for (let call = suspect, tried = 0; call && tried < MAX_CALLS_SUSPECTED; call = call.previous, tried++) {
    const { isSound, isProven } = new Flow(
      ground,
      call.resume,
      ground.convention.entry,
      'doubtful',
      new Set(),
    );
    if (isSound && isProven) return [call.resume];
  }
  return [];
}

/** Follows the code from an address, and again whenever that shows that some call never returns. */
export function flowFrom(ground: Ground, address: number, state: State, trust: Trust): Flow {
  const avoided = new Set<number>();
  for (let pass = 1; ; pass++) {
    const flow = new Flow(ground, address, state, trust, avoided);
    const deadEnds = flow.deadEnds.length > 0 ? flow.deadEnds : overrun(ground, flow);
    if (deadEnds.length === 0 || pass === MAX_PASSES) return flow;
    for (const deadEnd of deadEnds) avoided.add(deadEnd);
  }
}
