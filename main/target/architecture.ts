/** What differs between processors, as data. */
export interface Architecture {
  name: string;
  /** ELF's `e_machine`. */
  machine: number;
  /** In the order of a core's NT_PRSTATUS note. */
  registers: string[];
  pc: string;
  sp: string;
  /** Holds the thread's `pthread_t`. */
  threadPointer: string;
}

export const X86_64: Architecture = {
  name: 'x86-64',
  machine: 62,
  registers:
    'r15 r14 r13 r12 rbp rbx r11 r10 r9 r8 rax rcx rdx rsi rdi orig_rax rip cs eflags rsp ss fs_base'.split(
      ' ',
    ),
  pc: 'rip',
  sp: 'rsp',
  threadPointer: 'fs_base',
};

export const ARCHITECTURES: Architecture[] = [X86_64];
