import type { StackEnd, UnwindMethod } from '../../shared/contract.ts';
import { type Architecture, withoutSignature } from '../target/architecture.ts';
import type { Memory } from '../target/memory.ts';
import type { AddressRange } from '../target/module.ts';
import { evaluate } from './expression.ts';
import type { MachineCode } from './intervals/machine-code.ts';
import type { Recovery, Rule } from './rule.ts';

/** A whole dump, or one sample's copy of its stack. Only aligned addresses within an `extent` are read. */
export type StackMemory = Pick<Memory, 'extent' | 'word' | 'u32'>;

/** Run-time addresses that hold, or may hold, instructions. */
export interface Code extends AddressRange {
  /** Run-time address minus the address stated in the module's file. */
  bias: number;
  /** Null for generated code, and for a module whose file is missing. */
  tables: { ruleAt(stated: number): Rule | null } | null;
  machineCode?: MachineCode;
  /** As stated in its file. Unlike a program's, it has no table to say that nothing called it. */
  loaderEntry?: number;
}

export interface CodeMap {
  codeAt(address: number): Code | undefined;
}

export type Failure = Extract<StackEnd, 'unreadable' | 'loop' | 'damaged'>;

const WORD = 8;
/** Signal handlers do not nest on this many stacks. */
const MAX_STACK_SWITCHES = 32;

const NO_MEMORY: StackMemory = { extent: () => 0, word: () => 0, u32: () => 0 };
const NO_CODE: CodeMap = { codeAt: () => undefined };

/** One frame of a native stack. It is moved, and never copied, so walking allocates nothing. */
export class Cursor {
  readonly architecture: Architecture;
  /** DWARF numbers. */
  readonly pcRegister: number;
  readonly spRegister: number;
  readonly fpRegister: number;

  pc = NaN;
  sp = NaN;
  /** How this frame was found. */
  method: UnwindMethod = 'registers';
  /** `pc` is the next instruction to run, and not a return address. */
  wasInterrupted = true;
  code: Code | undefined = undefined;
  /** The caller's, after `prepare`. */
  callerPc = NaN;

  /** NaN is unknown. A negative number is minus the address of a saved value, which is read only if wanted. */
  private registers: Float64Array;
  private callerRegisters: Float64Array;
  private callerSp = NaN;
  private isSpExact = true;
  private memory = NO_MEMORY;
  private map = NO_CODE;
  /** The last range that was found readable. */
  private readableStart = NaN;
  private readableEnd = NaN;
  /** Where the walk came onto this stack. */
  private stackStart = NaN;
  private readonly switches = new Float64Array(MAX_STACK_SWITCHES);
  private switchCount = 0;

  constructor(architecture: Architecture) {
    const { dwarfRegisters, pc, sp, framePointer } = architecture;
    this.architecture = architecture;
    this.pcRegister = dwarfRegisters.indexOf(pc);
    this.spRegister = dwarfRegisters.indexOf(sp);
    this.fpRegister = dwarfRegisters.indexOf(framePointer);
    this.registers = new Float64Array(dwarfRegisters.length);
    this.callerRegisters = new Float64Array(dwarfRegisters.length);
  }

  /** `registers` go by DWARF number, with NaN for those that are not known. */
  reset(registers: Float64Array, memory: StackMemory, map: CodeMap): void {
    this.registers.set(registers);
    this.memory = memory;
    this.map = map;
    this.readableStart = this.readableEnd = NaN;
    this.pc = registers[this.pcRegister];
    this.sp = this.stackStart = registers[this.spRegister];
    this.method = 'registers';
    this.wasInterrupted = this.isSpExact = true;
    this.switchCount = 0;
    this.code = map.codeAt(this.pc);
  }

  /** The program counter for unwind rules and symbolication. A call may be the last instruction of its function. */
  get lookupPc(): number {
    return this.wasInterrupted ? this.pc : this.pc - 1;
  }

  /** NaN if it is not known. */
  register(number: number): number {
    if (number >= this.registers.length) return NaN;
    const value = this.registers[number];
    return value < 0 ? this.word(-value) : value;
  }

  /** By DWARF number: a value, minus the address of a saved one, or NaN. */
  copyOfRegisters(): Float64Array {
    return this.registers.slice();
  }

  /** NaN if it cannot be read. */
  word(address: number): number {
    return (address & 7) === 0 && this.canRead(address, WORD) ? this.memory.word(address) : NaN;
  }

  /** NaN if it cannot be read. */
  byte(address: number): number {
    const shift = address & 3;
    return this.canRead(address - shift, 4) ? (this.memory.u32(address - shift) >>> (shift * 8)) & 0xff : NaN;
  }

  holds(address: number, bytes: readonly number[]): boolean {
    for (let index = 0; index < bytes.length; index++)
      if (this.byte(address + index) !== bytes[index]) return false;
    return true;
  }

  codeAt(address: number): Code | undefined {
    const { code } = this;
    return code && address >= code.start && address < code.end ? code : this.map.codeAt(address);
  }

  /** Works out the caller by a rule, without moving. Null if it is sound. */
  prepare(rule: Rule): Failure | null {
    const { registers, callerRegisters: caller, spRegister } = this;
    const { saved, others, returnRegister } = rule;
    const cfa = this.cfaBy(rule);
    if (Number.isNaN(cfa)) return 'unreadable';
    caller.set(registers);
    caller[spRegister] = cfa;
    // Only an interrupted function can still have its return address in the link register.
    if (!this.wasInterrupted || returnRegister === this.pcRegister) caller[returnRegister] = NaN;
    for (let at = 0; at < saved.length; at += 2) caller[saved[at]] = savedAt(cfa + saved[at + 1]);
    for (let at = 0; at < others.length; at++) caller[others[at].register] = this.recover(others[at], cfa);

    const sp = caller[spRegister];
    const pc = caller[returnRegister];
    this.callerSp = sp < 0 ? this.word(-sp) : sp;
    this.callerPc = pc < 0 ? this.returnAddressAt(-pc) : pc;
    if (Number.isNaN(this.callerSp + this.callerPc)) return 'unreadable';
    return this.callerPc > Number.MAX_SAFE_INTEGER ? 'damaged' : this.checkProgress(rule);
  }

  /** Moves to the caller that was just prepared by this rule. */
  advance(rule: Rule, method: UnwindMethod): void {
    const { callerRegisters: caller, callerSp, callerPc } = this;
    if (rule.isSignal && callerSp <= this.sp) this.switches[this.switchCount++] = this.sp;
    if (rule.isSignal) this.stackStart = callerSp;
    this.callerRegisters = this.registers;
    this.registers = caller;
    this.pc = caller[this.pcRegister] = callerPc;
    this.sp = caller[this.spRegister] = callerSp;
    this.method = rule.isSignal ? 'signal' : method;
    this.wasInterrupted = rule.isSignal || rule.isInjected;
    this.isSpExact = !rule.losesSp;
    this.code = this.codeAt(this.lookupPc);
  }

  /** Whether a rule only restores saved registers, the return address among them, and so suits `stride`. */
  canStride(rule: Rule): boolean {
    const { cfaRegister, cfaExpression, others, returnOffset, saved, isSignal, isOutermost, losesSp } = rule;
    const savesSp = saved.some((value, at) => at % 2 === 0 && value === this.spRegister);
    return (
      !(
        cfaExpression ||
        others.length > 0 ||
        savesSp ||
        isSignal ||
        rule.isInjected ||
        isOutermost ||
        losesSp
      ) &&
      cfaRegister < this.registers.length &&
      returnOffset <= -WORD
    );
  }

  /**
   * `prepare` and `advance` in one, by a rule from the tables. Where anything is unusual it fails, unmoved.
   * It makes few calls, since each one that is not inlined allocates the addresses that it passes.
   */
  stride({ cfaRegister, cfaOffset, returnOffset, saved }: Rule): boolean {
    const { registers, code } = this;
    let cfa = registers[cfaRegister];
    if (cfa < 0) cfa = this.word(-cfa);
    cfa += cfaOffset;
    const at = cfa + returnOffset;
    if (!(cfa > this.sp && this.isSpExact && (at & 7) === 0)) return false;
    if (!(at >= this.readableStart && cfa <= this.readableEnd) && !this.canRead(at, -returnOffset))
      return false;
    const pc = this.architecture.addressBits === null ? this.memory.word(at) : this.returnAddressAt(at);
    if (!(pc > 0 && pc <= Number.MAX_SAFE_INTEGER)) return false;
    for (let index = 0; index < saved.length; index += 2) {
      const address = cfa + saved[index + 1];
      registers[saved[index]] = -address;
      if (address <= 0) registers[saved[index]] = NaN;
    }
    this.pc = registers[this.pcRegister] = pc;
    this.sp = registers[this.spRegister] = cfa;
    this.method = 'tables';
    this.wasInterrupted = false;
    if (!(code && pc > code.start && pc <= code.end)) this.code = this.map.codeAt(pc - 1);
    return true;
  }

  /** Every walk ends, since the stack pointer must rise through readable memory but for a few switches. */
  private checkProgress({ isSignal }: Rule): Failure | null {
    const { sp, callerSp, wasInterrupted, switchCount } = this;
    if (isSignal) {
      if (!this.canRead(sp, WORD)) return 'unreadable';
      for (let at = 0; at < switchCount; at++) if (this.switches[at] === sp) return 'loop';
      return switchCount === MAX_STACK_SWITCHES ? 'loop' : null;
    }
    if (callerSp > sp) {
      // An overflowing function may have moved the stack pointer off the stack.
      return wasInterrupted || this.canRead(callerSp - WORD, WORD) || this.canRead(sp, WORD)
        ? null
        : 'unreadable';
    }
    if (callerSp === sp && wasInterrupted && this.callerPc !== this.pc) return null;
    return callerSp >= this.stackStart ? 'loop' : 'damaged';
  }

  private cfaBy({ cfaExpression, cfaRegister, cfaOffset, saved }: Rule): number {
    if (cfaExpression) return evaluate(cfaExpression, this, NaN);
    if (!this.isSpExact && cfaRegister === this.spRegister) {
      // The frame pointer points to where the caller's was saved, and that gives the CFA too.
      for (let at = 0; at < saved.length; at += 2) {
        if (saved[at] === this.fpRegister) return this.register(this.fpRegister) - saved[at + 1];
      }
    }
    return this.register(cfaRegister) + cfaOffset;
  }

  private recover(recovery: Recovery, cfa: number): number {
    switch (recovery.kind) {
      case 'undefined':
        return NaN;
      case 'value':
        return unsigned(cfa + recovery.offset);
      case 'copy':
        return this.register(recovery.from);
      case 'computed':
        return unsigned(evaluate(recovery.expression, this, cfa));
      case 'saved-at':
        return savedAt(evaluate(recovery.expression, this, cfa));
    }
  }

  /** Without its signature. NaN if it cannot be read. */
  returnAddressAt(address: number): number {
    const { addressBits } = this.architecture;
    const value = this.word(address);
    if (addressBits === null || Number.isNaN(value)) return value;
    return withoutSignature(this.memory.u32(address + 4), this.memory.u32(address), addressBits);
  }

  private canRead(address: number, length: number): boolean {
    if (address >= this.readableStart && address + length <= this.readableEnd) return true;
    const extent = address <= Number.MAX_SAFE_INTEGER ? this.memory.extent(address) : 0;
    if (extent < length) return false;
    this.readableStart = address;
    this.readableEnd = address + extent;
    return true;
  }
}

const savedAt = (address: number): number => (address > 0 ? -address : NaN);
const unsigned = (value: number): number => (value >= 0 ? value : NaN);
