// The registers of each frame of one thread, with all their bits. The stack is walked only as far as it is asked for.
import { bitsOf } from '../../../../debuginfo/values/operands.ts';
import { UnknownValue } from '../../../../debuginfo/values/unknown-value.ts';
import type { NativeThread, Target } from '../../../../target/target.ts';
import type { CodeMap } from '../../../../unwind/cursor.ts';
import { type Plan, Walk } from '../../../../unwind/walk.ts';

const VECTOR_BYTES = 16;

export interface MachineFrame {
  /** How many lie inside it. */
  index: number;
  pc: number;
  lookupPc: number;
  /** It was stopped between two instructions, so no call has reused its registers. */
  wasInterrupted: boolean;
  /** Its stack pointer is just what it was before its call, which is the canonical address of its callee. */
  isSpExact: boolean;
  /** As the cursor has them. */
  registers: Float64Array;
}

export class MachineFrames {
  readonly thread: NativeThread;
  readonly map: CodeMap;
  private readonly target: Target;
  private readonly walk: Walk;
  private readonly frames: MachineFrame[] = [];
  /** As the cursor had them at the last frame, also those that cannot be believed. */
  private last: Float64Array;
  private hasEnded = false;

  constructor(target: Target, thread: NativeThread, map: CodeMap, plans: Plan[]) {
    const { architecture, memory } = target;
    [this.target, this.thread, this.walk] = [target, thread, new Walk(architecture, plans)];
    this.map = map;
    this.last = Float64Array.from(architecture.dwarfRegisters, (name) => thread.registers[name] ?? NaN);
    this.walk.start(this.last, memory, map);
    this.add(this.last);
  }

  at(index: number): MachineFrame | undefined {
    while (index >= this.frames.length && !(this.hasEnded ||= !this.walk.step())) this.add(this.believed());
    return this.frames.at(index);
  }

  register({ index, registers }: MachineFrame, number: number): bigint {
    const { architecture, memory } = this.target;
    const { general, vector } = this.thread.exact ?? {};
    const { firstNumber, count, offset } = architecture.vectors;
    if (index === 0 && vector && number >= firstNumber && number < firstNumber + count)
      return bitsOf(
        vector.subarray(offset + VECTOR_BYTES * (number - firstNumber)).subarray(0, VECTOR_BYTES),
      );
    const value = registers.at(number) ?? NaN;
    if (value < 0 && memory.has(-value, 8)) return bitsOf(memory.bytes(-value, 8));
    if (Number.isSafeInteger(value) && value >= 0) return BigInt(value);
    // A float rounds so large a value. Only the dump itself can have put one there.
    if (!general || value !== this.frames[0].registers[number])
      throw new UnknownValue(value < 0 ? 'missing' : 'register');
    return general.readBigUInt64LE(8 * architecture.registers.indexOf(architecture.dwarfRegisters[number]));
  }

  /** Only tables say where every register is saved. After any other step, a register is known once it is restored again. */
  private believed(): Float64Array {
    const { cursor } = this.walk;
    const [now, callee] = [cursor.copyOfRegisters(), this.frames[this.frames.length - 1].registers];
    const isWhole = cursor.method === 'tables' || cursor.method === 'signal';
    const isKept = (number: number): boolean =>
      now[number] !== this.last[number] ||
      number === cursor.spRegister ||
      (isWhole && !Number.isNaN(callee[number]));
    const believed = now.map((value, number) => (isKept(number) ? value : NaN));
    this.last = now;
    return believed;
  }

  private add(registers: Float64Array): void {
    const { pc, lookupPc, wasInterrupted, method } = this.walk.cursor;
    const isSpExact =
      method !== 'scan' && (method !== 'frame-pointer' || this.target.architecture.linkRegister === null);
    this.frames.push({ index: this.frames.length, pc, lookupPc, wasInterrupted, isSpExact, registers });
  }
}
