// The physical frames of a goroutine, found as the runtime's own traceback finds them.
import type { StackEnd } from '../../../shared/contract.ts';
import type { GoFunction } from '../../debuginfo/go/pclntab.ts';
import { readRegisters } from '../../target/architecture.ts';
import { INJECTION_BYTES, isInjected, startsStack } from '../../unwind/go-rules.ts';
import type { Goroutine } from './goroutines.ts';
import { type GoProcess, WORD } from './process.ts';

/** What is the same for all frames at one address. */
export interface CodePoint {
  /** At run time. */
  pc: number;
  /** For the pclntab: as stated in the file, and within the call if `pc` is a return address. */
  lookupPc: number;
  func: GoFunction;
  spDelta: number;
  /** It stopped at any instruction, and not at a call, so no stack map describes it. */
  wasInterrupted: boolean;
  isInjected: boolean;
  isLast: boolean;
}

/** A frame reaches from `sp` up to `fp`, which is its caller's stack pointer. */
export type VisitFrame = (point: CodePoint, sp: number, fp: number) => void;

export interface StackStart {
  pc: number;
  sp: number;
  /** The link register, or 0. */
  lr: number;
  /** All of them, if it was running its own code. */
  registers: Record<string, number> | null;
}

/** The vector registers that the kernel saves above a signal's frame take up to 11 kB. */
const MAX_SIGNAL_FRAME_BYTES = 16_384;

export class StackWalker {
  private readonly process: GoProcess;
  /** By address, negated if it was interrupted. */
  private readonly points = new Map<number, CodePoint | null>();

  constructor(process: GoProcess) {
    this.process = process;
  }

  /** Null if it is running, and its registers are not in the dump. */
  startOf(goroutine: Goroutine): StackStart | null {
    const { memory, layout, target } = this.process;
    const { pc, sp, linkRegister } = target.architecture;
    const field = (name: keyof typeof layout.g): number => memory.word(goroutine.address + layout.g[name]);
    const saved = (at: number, top: number, lr = 0): StackStart => ({ pc: at, sp: top, lr, registers: null });
    if (field('syscallsp') !== 0) return saved(field('syscallpc'), field('syscallsp'));
    if (goroutine.status === 'running') {
      const vdsoSp = memory.word(goroutine.m + layout.m.vdsoSP);
      if (vdsoSp !== 0) return saved(memory.word(goroutine.m + layout.m.vdsoPC), vdsoSp);
      const registers = this.registersOf(goroutine, field('stack.lo'), field('stack.hi'));
      if (registers)
        return {
          pc: registers[pc],
          sp: registers[sp],
          lr: linkRegister ? registers[linkRegister] : 0,
          registers,
        };
      if (!goroutine.thread) return null;
    }
    // One that is running has gone to the thread's own stack, and saved its place.
    return field('sched.sp') === 0 ? null : saved(field('sched.pc'), field('sched.sp'), field('sched.lr'));
  }

  /** Innermost first. */
  walk(goroutine: Goroutine, visit: VisitFrame, start = this.startOf(goroutine)): StackEnd {
    if (!start) return 'unreadable';
    const { memory, layout, target } = this.process;
    const hasLink = target.architecture.linkRegister !== null;
    const top = memory.word(goroutine.address + layout.g['stack.hi']);
    let { pc, sp, lr } = start;
    if (!memory.has(sp, top - sp)) return 'unreadable';
    let wasInterrupted = start.registers !== null;
    for (let isInnermost = true; ; isInnermost = false) {
      const point = this.pointAt(pc, wasInterrupted);
      if (!point) return 'damaged';
      const fp = sp + point.spDelta + (hasLink ? 0 : WORD);
      if (fp > top + WORD) return 'damaged';
      visit(point, sp, fp);
      // A stack is not left until its stack pointer is.
      if (point.isLast && (point.func.isTopFrame || !isInnermost))
        return point.func.isTopFrame ? 'complete' : 'no-rule';
      if (!hasLink) pc = memory.word(fp - WORD);
      else if (point.spDelta > 0) pc = memory.word(sp);
      else if (lr !== 0) pc = lr;
      else return 'damaged';
      [sp, lr, wasInterrupted] = [fp, 0, point.isInjected];
      if (hasLink && point.isInjected) {
        [sp, lr] = [sp + INJECTION_BYTES, memory.word(sp)];
        // It called a nil function.
        if (!this.pointAt(pc, true)) [pc, wasInterrupted] = [lr, false];
      }
    }
  }

  pointAt(pc: number, wasInterrupted: boolean): CodePoint | null {
    const key = wasInterrupted ? -pc : pc;
    let point = this.points.get(key);
    if (point === undefined) this.points.set(key, (point = this.readPoint(pc, wasInterrupted)));
    return point;
  }

  private readPoint(pc: number, wasInterrupted: boolean): CodePoint | null {
    const { table, image } = this.process;
    const stated = pc - image.bias;
    const func = table.functionAt(stated);
    const spDelta = func ? table.spDelta(func, stated) : -1;
    if (!func || spDelta < 0) return null;
    // A goroutine that has yet to run is at its function's entry.
    const lookupPc = wasInterrupted || stated === func.entry ? stated : stated - 1;
    const isLast = startsStack(func);
    return { pc, lookupPc, func, spDelta, wasInterrupted, isInjected: isInjected(func), isLast };
  }

  /** Its thread's, or those that a signal saved at the top of the thread's signal stack. */
  private registersOf(
    { address, thread, m }: Goroutine,
    low: number,
    high: number,
  ): Record<string, number> | null {
    if (!thread) return null;
    const { memory, layout, target } = this.process;
    const { architecture } = target;
    const { sp, pc, trampoline } = architecture;
    const own = thread.registers[sp];
    if (own >= low && own < high) return thread.registers;
    const handler = memory.word(m + layout.m.gsignal);
    const [bottom, top] = [layout.g['stack.lo'], layout.g['stack.hi']].map((at) => memory.word(handler + at));
    if (!(own >= bottom && own < top)) return null;
    const bytes = trampoline.registers.length * WORD;
    const spOffset = trampoline.registers.indexOf(sp) * WORD;
    for (let at = top - bytes; at >= Math.max(own, top - MAX_SIGNAL_FRAME_BYTES); at -= WORD) {
      const value = memory.word(at + spOffset);
      if (value < low || value >= high || !memory.has(at, bytes)) continue;
      const registers = readRegisters(memory.bytes(at, bytes), 0, trampoline.registers, architecture);
      // On AArch64 a frame record passes for the last two, but x28 is always the goroutine.
      if (this.pointAt(registers[pc], true) && (registers.x28 ?? address) === address) return registers;
    }
    return null;
  }
}
