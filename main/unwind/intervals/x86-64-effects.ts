// What an x86-64 instruction does to the registers and the stack.
import type * as Iced from 'iced-x86';
import { X86_64 } from '../../target/architecture.ts';
import type { Machine } from './machine.ts';

type Effect = (machine: Machine) => void;

const numberOf = (name: string): number => X86_64.dwarfRegisters.indexOf(name);
const [RSP, RBP] = ['rsp', 'rbp'].map(numberOf);
const CPUID_WRITES = ['rax', 'rbx', 'rcx', 'rdx'].map(numberOf);
const SYSCALL_WRITES = ['rax', 'rcx', 'r11'].map(numberOf);
const REGISTER_COUNT = 256;

function push(machine: Machine, value: number): void {
  machine.set(RSP, machine.get(RSP) - 8);
  machine.store(machine.get(RSP), value);
}

function pop(machine: Machine, register: number): void {
  const top = machine.get(RSP);
  machine.set(register, machine.load(top));
  if (register !== RSP) machine.set(RSP, top + 8);
}

export class X86Effects {
  private readonly iced: typeof Iced;
  private readonly decoded: Iced.Instruction;
  /** By the decoder's numbers: the DWARF number of the register that each is, or is part of; or -1. */
  private readonly numbers: Int8Array;
  /** By the decoder's code for a form of instruction. Each call into the decoder costs, so they ask little. */
  private readonly effects = new Map<number, Effect>();

  /** `decoded` is overwritten by each instruction in turn. */
  constructor(iced: typeof Iced, decoded: Iced.Instruction) {
    const { Register, RegisterExt } = iced;
    this.iced = iced;
    this.decoded = decoded;
    this.numbers = new Int8Array(REGISTER_COUNT).fill(-1);
    for (let register = Register.AL; register <= Register.R15; register++)
      this.numbers[register] = numberOf(Register[RegisterExt.fullRegister(register)].toLowerCase());
  }

  run(machine: Machine): void {
    const { code } = this.decoded;
    let effect = this.effects.get(code);
    if (!effect) this.effects.set(code, (effect = this.followed(code) ?? this.clobbering()));
    effect(machine);
  }

  private followed(code: Iced.Code): Effect | null {
    const { decoded, iced } = this;
    const { Code } = iced;
    const first = (): number => this.numbers[decoded.op0Register];
    const second = (): number => this.numbers[decoded.op1Register];
    const immediate = (): number => Number(BigInt.asIntN(64, decoded.immediate(1)));
    const add =
      (amount: (machine: Machine) => number): Effect =>
      (machine) => {
        const value = machine.get(first());
        if (!Number.isNaN(value)) machine.set(first(), value + amount(machine));
      };
    switch (code) {
      case Code.Push_r64:
        return (machine) => push(machine, machine.get(first()));
      case Code.Pop_r64:
        return (machine) => pop(machine, first());
      case Code.Leaveq:
        return (machine) => {
          machine.set(RSP, machine.get(RBP));
          pop(machine, RBP);
        };
      case Code.Enterq_imm16_imm8:
        return (machine) => {
          push(machine, machine.get(RBP));
          machine.set(RBP, machine.get(RSP));
          machine.set(RSP, machine.get(RSP) - decoded.immediate16);
        };
      case Code.Mov_rm64_r64:
        return (machine) => {
          const value = machine.get(second());
          if (first() >= 0) machine.set(first(), value);
          else if (!Number.isNaN(value)) machine.store(this.address(machine), value);
        };
      case Code.Mov_r64_rm64:
        return (machine) =>
          machine.set(first(), second() >= 0 ? machine.get(second()) : machine.load(this.address(machine)));
      case Code.Lea_r64_m:
        return (machine) => machine.set(first(), this.address(machine));
      case Code.Mov_r32_imm32:
        return (machine) => machine.set(first(), decoded.immediate32);
      case Code.Xor_rm32_r32:
      case Code.Xor_rm64_r64:
        return (machine) => machine.set(first(), first() === RBP && second() === RBP ? 0 : NaN);
      case Code.Add_rm64_imm8:
      case Code.Add_rm64_imm32:
        return add(immediate);
      case Code.Sub_rm64_imm8:
      case Code.Sub_rm64_imm32:
        return add(() => -immediate());
      case Code.Sub_rm64_r64:
        return add((machine) => -machine.constant(second()));
      case Code.And_rm64_imm8:
      case Code.And_rm64_imm32:
        return (machine) => machine.align(first(), machine.get(first()));
      case Code.Cmp_rm64_r64:
        return (machine) => machine.compare(first(), second());
      case Code.Cpuid:
        return (machine) => CPUID_WRITES.forEach((register) => machine.set(register, NaN));
      case Code.Syscall:
        return (machine) => SYSCALL_WRITES.forEach((register) => machine.set(register, NaN));
      default:
        return null;
    }
  }

  /** Forgets the operands that the decoder says are written. */
  private clobbering(): Effect {
    const { decoded, numbers, iced } = this;
    const { OpAccess } = iced;
    const factory = new iced.InstructionInfoFactory();
    const info = factory.info(decoded);
    const [writesFirst, writesSecond] = [info.op0Access, info.op1Access].map(
      (access) => access >= OpAccess.Write && access <= OpAccess.ReadCondWrite,
    );
    info.free();
    factory.free();
    const growth = decoded.stackPointerIncrement;
    return (machine) => {
      if (writesFirst) machine.set(numbers[decoded.op0Register], NaN);
      if (writesSecond) machine.set(numbers[decoded.op1Register], NaN);
      if (growth !== 0) machine.set(RSP, machine.get(RSP) + growth);
    };
  }

  private address(machine: Machine): number {
    const { decoded } = this;
    const base = machine.get(this.numbers[decoded.memoryBase]);
    if (Number.isNaN(base) || decoded.memoryIndex !== this.iced.Register.None) return NaN;
    return base + Number(BigInt.asIntN(64, decoded.memoryDisplacement));
  }
}
