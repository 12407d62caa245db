import type { FatalSignal } from './dump.ts';

interface Signal {
  name: string;
  meaning: string;
  /** By `si_code`, for a fault. */
  causes?: Record<number, string>;
}

const SI_KERNEL = 0x80;
const NULL_PAGE_BYTES = 4096n;

/** Linux's signals that end a process with a dump. */
const SIGNALS: Record<number, Signal | undefined> = {
  3: { name: 'SIGQUIT', meaning: 'it was told to quit' },
  4: { name: 'SIGILL', meaning: 'it ran an illegal instruction, as compilers emit for a trap', causes: {} },
  5: { name: 'SIGTRAP', meaning: 'it reached a trap or breakpoint' },
  6: { name: 'SIGABRT', meaning: 'it aborted, as after a failed assertion or an uncaught exception' },
  7: {
    name: 'SIGBUS',
    meaning: 'it used memory that could not be supplied',
    causes: { 1: 'it used a misaligned address', 2: 'it used a mapped file past its end' },
  },
  8: {
    name: 'SIGFPE',
    meaning: 'an arithmetic operation failed',
    causes: { 1: 'it divided an integer by zero, or the quotient overflowed' },
  },
  11: {
    name: 'SIGSEGV',
    meaning: 'it used an invalid address',
    causes: {
      1: 'it used an address at which nothing is mapped',
      2: 'it used memory in a way that is not allowed there',
    },
  },
  24: { name: 'SIGXCPU', meaning: 'it passed its limit of processor time' },
  25: { name: 'SIGXFSZ', meaning: 'it passed its limit of file size' },
  31: { name: 'SIGSYS', meaning: 'it made a system call that is not allowed' },
};

/**
 * Null for a signal that only stops a process. `code` is `si_code`. Up to 0 it says that there was no fault, so no
 * address; null says that the address is a fault's, of unknown cause.
 */
export function describeSignal(
  number: number,
  code: number | null,
  address: bigint,
  threadId: number,
): FatalSignal | null {
  const signal = SIGNALS[number];
  if (!signal) return null;
  const hasAddress = signal.causes !== undefined && (code === null || (code > 0 && code < SI_KERNEL));
  // The kernel also gives 0 for an address that the processor rejects outright, and only the code tells.
  const isCertain = hasAddress && (code !== null || address > 0n);
  const isNull = isCertain && signal.name === 'SIGSEGV' && address < NULL_PAGE_BYTES;
  return {
    signal: signal.name,
    meaning: isNull ? 'it used a null pointer' : (signal.causes?.[code ?? 0] ?? signal.meaning),
    faultAddress: hasAddress ? `0x${address.toString(16)}` : null,
    threadId,
  };
}
