// Where GHC's runtime keeps things, as data. Offsets are bytes, for 64-bit targets with tables next to code.

export const WORD = 8;
export const MEGABLOCK = 0x100000;
export const BLOCK = 0x1000;
/** A megablock's descriptors fill its first four blocks. */
export const FIRST_BLOCK = 4 * BLOCK;
/** An object of this size has blocks of its own. */
export const LARGE_OBJECT_BYTES = 3272;
/** On AArch64 an info table may end wherever an instruction can start. */
export const INFO_ALIGNMENT = 4;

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
  /** Null where labels are kept in a table instead. */
  label: number | null;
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
  runQueue: number;
  /** Minor releases add fields, so the new weak pointers, inbox and sparks are found by shape in this range. */
  lists: { start: number; end: number };
}

/** How `-finfo-table-map` stores its entries. */
export type IpeFormat = 'pointers' | 'inline-place' | 'inline' | 'module-in-entry' | 'module-in-node';

export interface VersionLayout {
  /** Such as `9.6`. */
  series: string;
  /** Checked on real dumps, rather than only taken from GHC's source. */
  wasRun: boolean;
  thread: ThreadLayout;
  capability: CapabilityLayout;
  /** Those of its minor releases. */
  ipe: IpeFormat[];
}

const THREAD_HEAD = { link: 0, globalLink: 8, stack: 16, whatNext: 24 };
const NARROW_STATE = { whyBlocked: 26, blockInfo: 32, id: 40, capability: 64, transaction: 72 };
const WIDE_STATE = { whyBlocked: 32, blockInfo: 40, id: 48, capability: 72, transaction: 80 };

const THREAD_9_2: ThreadLayout = {
  ...THREAD_HEAD,
  ...NARROW_STATE,
  label: null,
  pendingExceptions: 80,
  blockingQueues: 88,
  size: 112,
};
const THREAD_9_6: ThreadLayout = {
  ...THREAD_HEAD,
  ...NARROW_STATE,
  label: 80,
  pendingExceptions: 88,
  blockingQueues: 96,
  size: 120,
};
const THREAD_9_10: ThreadLayout = {
  ...THREAD_HEAD,
  ...WIDE_STATE,
  label: 88,
  pendingExceptions: 96,
  blockingQueues: 104,
  size: 128,
};

const capability: CapabilityLayout = {
  registerTable: 24,
  currentThread: 896,
  runningTask: 952,
  inHaskell: 960,
  runQueue: 976,
  lists: { start: 1136, end: 1344 },
};

export const VERSIONS: VersionLayout[] = [
  { series: '9.2', wasRun: true, thread: THREAD_9_2, capability, ipe: ['pointers'] },
  { series: '9.4', wasRun: false, thread: THREAD_9_2, capability, ipe: ['pointers', 'inline-place'] },
  { series: '9.6', wasRun: true, thread: THREAD_9_6, capability, ipe: ['inline'] },
  { series: '9.8', wasRun: true, thread: THREAD_9_6, capability, ipe: ['module-in-entry'] },
  { series: '9.10', wasRun: true, thread: THREAD_9_10, capability, ipe: ['module-in-node'] },
  { series: '9.12', wasRun: true, thread: THREAD_9_10, capability, ipe: ['module-in-node'] },
  { series: '9.14', wasRun: false, thread: THREAD_9_10, capability, ipe: ['module-in-node'] },
];

/** A version, and the way that the program was built. */
export interface Layout extends VersionLayout {
  threaded: boolean;
  profiled: boolean;
  /** The info pointer and, when profiled, a cost-centre stack and a profiling word. */
  headerBytes: number;
  /** The runtime's table of thread labels, where threads have no field for one. */
  labelsById?: ReadonlyMap<number, string>;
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
  AArch64: { registerTable: 'x19', stackPointer: 'x20', values: ['x22', 'x23', 'x24', 'x25', 'x26', 'x27'] },
};

/** The low three bits of a pointer are a tag. */
export const TAG_MASK = 7;
export const untag = (pointer: number): number => pointer - (pointer & TAG_MASK);

// A word as two signed 32-bit integers. The low one is `word | 0`.
export const highHalf = (word: number): number => (word / 2 ** 32) | 0;
export const joinHalves = (low: number, high: number): number => (high >>> 0) * 2 ** 32 + (low >>> 0);
