// What a DWARF expression may ask of one frame.
import { lazy } from '../../../../../shared/util/lazy.ts';
import { alignUp } from '../../../../debuginfo/containers/container.ts';
import type { Entry } from '../../../../debuginfo/dwarf/function-entries.ts';
import { expressionAt } from '../../../../debuginfo/dwarf/locations.ts';
import { type CallState, type Passed, valueOf } from '../../../../debuginfo/values/evaluate.ts';
import { attempt, UnknownValue } from '../../../../debuginfo/values/unknown-value.ts';
import type { ValueMemory } from '../../../../debuginfo/values/value-memory.ts';
import type { Target } from '../../../../target/target.ts';
import { argumentAt } from './call-sites.ts';
import type { Functions, NativeFunction, TailCall } from './functions.ts';
import type { MachineFrame, MachineFrames } from './machine-frames.ts';
import { pushedBytes } from './pushed-arguments.ts';

const PT_TLS = 7;
/** On AArch64, before the executable's thread-local variables. */
const THREAD_HEADER_BYTES = 16;
/** An argument can be handed on unchanged through a whole recursion. */
const MAX_CALLERS = 64;

export interface Surroundings {
  target: Target;
  memory: ValueMemory;
  functions: Functions;
  frames: MachineFrames;
}

const optimisedOut = (): never => {
  throw new UnknownValue('optimised out');
};

export class FrameState implements CallState {
  readonly bias: number;
  private readonly around: Surroundings;
  private readonly frame: MachineFrame;
  private readonly own: NativeFunction;
  /** How many frames have asked their callers on the way here. */
  private readonly asked: number;
  private isFindingBase = false;
  private isCredulous = false;

  constructor(around: Surroundings, frame: MachineFrame, own: NativeFunction, asked = 0) {
    [this.around, this.frame, this.own, this.asked, this.bias] = [around, frame, own, asked, own.image.bias];
  }

  /** The same, but taking every register to be as the call left it. */
  credulous(): FrameState {
    const state = new FrameState(this.around, this.frame, this.own);
    state.isCredulous = true;
    return state;
  }

  register(number: number): bigint {
    const { architecture } = this.around.target;
    const name = architecture.dwarfRegisters[number];
    const [isOfVariable, isGcc] = [this.asked === 0, this.isGcc()];
    // gcc ends a variable's location before a call that reuses its register. LLVM ends it only after that call.
    const isVouchedFor = isOfVariable && (isGcc || this.isCredulous);
    if (!this.frame.wasInterrupted && !architecture.preservedRegisters.includes(name) && !isVouchedFor)
      throw new UnknownValue(isOfVariable ? 'reused' : 'optimised out');
    const value = this.around.frames.register(this.frame, number);
    return name === architecture.sp && isOfVariable && !isGcc ? value + BigInt(this.pushed()) : value;
  }

  read(address: number, length: number): Buffer {
    const { memory } = this.around;
    return memory.read(memory.pointee(BigInt(address)), length);
  }

  frameBase(): bigint {
    const { unit, attributes } = this.own.entry;
    const block =
      attributes.frameBase && expressionAt(unit, attributes.frameBase, this.frame.lookupPc - this.bias);
    if (!block || this.isFindingBase) throw new UnknownValue('damaged');
    this.isFindingBase = true;
    try {
      return valueOf(unit, block, this);
    } finally {
      this.isFindingBase = false;
    }
  }

  canonicalFrameAddress(): bigint {
    const { frames, target } = this.around;
    // The rule still holds where the return address has been overwritten, and no caller is found.
    const rule = frames.map.codeAt(this.frame.lookupPc)?.tables?.ruleAt(this.frame.lookupPc - this.bias);
    if (rule && !rule.cfaExpression && this.frame.isSpExact)
      return frames.register(this.frame, rule.cfaRegister) + BigInt(rule.cfaOffset);
    const caller = frames.at(this.frame.index + 1);
    if (!caller?.isSpExact || caller.wasInterrupted) throw new UnknownValue('register');
    return frames.register(caller, target.architecture.dwarfRegisters.indexOf(target.architecture.sp));
  }

  /** Only the executable's have a fixed place. */
  threadLocal(offset: bigint): bigint {
    const { architecture } = this.around.target;
    const { record, segments } = this.own.image;
    const pointer = this.around.frames.thread.registers[architecture.threadPointer];
    const segment = segments.find(({ type }) => type === PT_TLS);
    if (!record.isExecutable || !segment || !pointer) throw new UnknownValue('unsupported');
    const alignment = Math.max(1, segment.alignment);
    const start = architecture.linkRegister
      ? alignUp(THREAD_HEADER_BYTES, alignment)
      : -alignUp(segment.memorySize, alignment);
    return BigInt(pointer + start) + offset;
  }

  entryValue(passed: Passed): bigint {
    const { frames, functions } = this.around;
    const frame = frames.at(this.frame.index + 1);
    const own =
      frame && !frame.wasInterrupted && this.asked < MAX_CALLERS ? functions.at(frame.lookupPc) : null;
    const site = frame && own?.callSites().get(frame.pc - own.image.bias);
    if (!frame || !own || !site) return optimisedOut();
    const caller = new FrameState(this.around, frame, own, this.asked + 1);
    const way = functions.tailCallsBetween(
      functions.targetsOf(own, site) ?? caller.calledThrough(site),
      this.own,
    );
    const atSite = (asked: Passed): bigint => passedAt(site, asked, caller);
    return (way ?? optimisedOut()).reduce(afterTailCall, atSite)(passed);
  }

  private readonly isGcc = lazy(() => {
    const { unit } = this.own.entry;
    return unit.string(unit.root.producer)?.startsWith('GNU ') ?? false;
  });

  private readonly pushed = lazy(() => {
    const [{ architecture }, { lookupPc }] = [this.around.target, this.frame];
    const code = architecture.linkRegister === null ? this.around.frames.map.codeAt(lookupPc) : undefined;
    return code
      ? pushedBytes(
          code,
          this.own,
          lookupPc - this.bias,
          architecture.dwarfRegisters.indexOf(architecture.sp),
        )
      : 0;
  });

  private calledThrough({ unit, attributes: { callTarget } }: Entry): number[] {
    const block = callTarget && unit.block(callTarget);
    const address = block && attempt(() => valueOf(unit, block, this));
    return typeof address === 'bigint' ? [Number(address)] : [];
  }
}

function passedAt(site: Entry, passed: Passed, state: CallState): bigint {
  const block = argumentAt(site, passed);
  return block ? valueOf(site.unit, block, state) : optimisedOut();
}

/** A function that made a tail call has left no frame, so only constants and its own arguments are known of it. */
function afterTailCall(
  entryValue: CallState['entryValue'],
  { from, site }: TailCall,
): CallState['entryValue'] {
  const state: CallState = {
    bias: from.image.bias,
    entryValue,
    register: optimisedOut,
    read: optimisedOut,
    frameBase: optimisedOut,
    canonicalFrameAddress: optimisedOut,
    threadLocal: optimisedOut,
  };
  return (passed) => passedAt(site, passed, state);
}
