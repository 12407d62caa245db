// Where GHC's runtime keeps things, as data. Offsets are bytes, for 64-bit targets with tables next to code.

export const WORD = 8;

/** A thread's fields, counted from the end of its header. */
export interface ThreadLayout {
  link: number;
  globalLink: number;
  stack: number;
  whatNext: number;
  /** Read as 16 bits, which is also the low half where it has 32. */
  whyBlocked: number;
  blockInfo: number;
  id: number;
  capability: number;
  transaction: number;
  label: number;
  pendingExceptions: number;
  blockingQueues: number;
  /** Without the header, or a profiled build's extra word. */
  size: number;
}

export interface CapabilityLayout {
  registerTable: number;
  currentThread: number;
  runningTask: number;
  inHaskell: number;
  newWeakPointers: number;
  /** These two exist only in the threaded runtime. */
  inbox: number;
  sparks: number;
}

export interface VersionLayout {
  /** Such as `9.6`. */
  series: string;
  thread: ThreadLayout;
  capability: CapabilityLayout;
}

const THREAD_HEAD = { link: 0, globalLink: 8, stack: 16, whatNext: 24 };

const CAPABILITY: CapabilityLayout = {
  registerTable: 24,
  currentThread: 896,
  runningTask: 952,
  inHaskell: 960,
  newWeakPointers: 1176,
  inbox: 1288,
  sparks: 1304,
};

export const VERSIONS: VersionLayout[] = [
  {
    series: '9.6',
    thread: {
      ...THREAD_HEAD,
      whyBlocked: 26,
      blockInfo: 32,
      id: 40,
      capability: 64,
      transaction: 72,
      label: 80,
      pendingExceptions: 88,
      blockingQueues: 96,
      size: 120,
    },
    capability: CAPABILITY,
  },
  {
    series: '9.10',
    thread: {
      ...THREAD_HEAD,
      whyBlocked: 32,
      blockInfo: 40,
      id: 48,
      capability: 72,
      transaction: 80,
      label: 88,
      pendingExceptions: 96,
      blockingQueues: 104,
      size: 128,
    },
    capability: CAPABILITY,
  },
];

/** A version, and the way that the program was built. */
export interface Layout extends VersionLayout {
  threaded: boolean;
  profiled: boolean;
  /** The info pointer and, when profiled, a cost-centre stack and a profiling word. */
  headerBytes: number;
}

export function layoutFor(version: VersionLayout, threaded: boolean, profiled: boolean): Layout {
  return { ...version, threaded, profiled, headerBytes: profiled ? 3 * WORD : WORD };
}

/** Where compiled Haskell keeps its machine in the processor's registers. */
export interface StgRegisters {
  registerTable: string;
  stackPointer: string;
  /** The closure being entered, and arguments. */
  values: string[];
}

/** By architecture name. */
export const STG_REGISTERS: Record<string, StgRegisters> = {
  'x86-64': { registerTable: 'r13', stackPointer: 'rbp', values: ['rbx', 'r14', 'rsi', 'rdi', 'r8', 'r9'] },
};

/** The low three bits of a pointer are a tag. */
export const untag = (pointer: number): number => pointer - (pointer & 7);
