/** The code that a signal handler returns to, and where the kernel saved the interrupted registers. */
export interface SignalTrampoline {
  code: number[];
  /** From the stack pointer. */
  offset: number;
  registers: string[];
}

/** What differs between processors, as data. */
export interface Architecture {
  name: string;
  /** ELF's `e_machine`. */
  machine: number;
  /** In the order of a core's NT_PRSTATUS note. */
  registers: string[];
  /** By DWARF number. */
  dwarfRegisters: string[];
  /** Those that a call leaves as they were. */
  preservedRegisters: string[];
  /** The DWARF number of the first vector register, and where they start in a core's NT_FPREGSET note. */
  vectors: { firstNumber: number; count: number; offset: number };
  pc: string;
  sp: string;
  framePointer: string;
  /** Where a call leaves its return address, or null if it pushes it. */
  linkRegister: string | null;
  /** Points at the C library's record of the thread, or just past it. */
  threadPointer: string;
  /** Of a return address. Higher bits may hold a signature. Null where they never do. */
  addressBits: number | null;
  trampoline: SignalTrampoline;
}

const names = (list: string): string[] => list.split(' ');

export const X86_64: Architecture = {
  name: 'x86-64',
  machine: 62,
  registers: names(
    'r15 r14 r13 r12 rbp rbx r11 r10 r9 r8 rax rcx rdx rsi rdi orig_rax rip cs eflags rsp ss fs_base',
  ),
  dwarfRegisters: names('rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip'),
  preservedRegisters: names('rbx rbp rsp r12 r13 r14 r15 rip'),
  vectors: { firstNumber: 17, count: 16, offset: 160 },
  pc: 'rip',
  sp: 'rsp',
  framePointer: 'rbp',
  linkRegister: null,
  threadPointer: 'fs_base',
  addressBits: null,
  trampoline: {
    // mov $15, %rax; syscall
    code: [0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05],
    offset: 40,
    registers: names('r8 r9 r10 r11 r12 r13 r14 r15 rdi rsi rbp rbx rdx rax rcx rsp rip'),
  },
};

const AARCH64_REGISTERS = [...Array.from({ length: 31 }, (_, number) => `x${number}`), 'sp', 'pc'];

export const AARCH64: Architecture = {
  name: 'AArch64',
  machine: 183,
  registers: AARCH64_REGISTERS,
  dwarfRegisters: AARCH64_REGISTERS,
  preservedRegisters: AARCH64_REGISTERS.slice(19).filter((name) => name !== 'x30'),
  vectors: { firstNumber: 64, count: 32, offset: 0 },
  pc: 'pc',
  sp: 'sp',
  framePointer: 'x29',
  linkRegister: 'x30',
  threadPointer: 'tpidr',
  addressBits: 48,
  trampoline: {
    // mov x8, #139; svc #0
    code: [0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4],
    offset: 312,
    registers: AARCH64_REGISTERS,
  },
};

export const ARCHITECTURES: Architecture[] = [X86_64, AARCH64];

/** A return address without its signature. It takes halves, since a signed one does not fit a number. */
export function withoutSignature(high: number, low: number, addressBits: number): number {
  return (high & ((1 << (addressBits - 32)) - 1)) * 2 ** 32 + low;
}

/** Reads consecutive 64-bit registers. */
export function readRegisters(
  bytes: Buffer,
  offset: number,
  registers: string[],
  { linkRegister, addressBits }: Architecture,
): Record<string, number> {
  const valueOf = (name: string, at: number): number => {
    const [low, high] = [bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4)];
    return name === linkRegister && addressBits
      ? withoutSignature(high, low, addressBits)
      : high * 2 ** 32 + low;
  };
  return Object.fromEntries(registers.map((name, index) => [name, valueOf(name, offset + index * 8)]));
}
