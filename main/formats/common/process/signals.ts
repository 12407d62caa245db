import type { CrashCause } from '../../../../shared/contract.ts';
import type { FatalSignal } from './dump.ts';

interface Signal {
  name: string;
  cause: CrashCause;
  meaning: string;
  /** By `si_code`, for a fault. */
  causes?: Record<number, string>;
}

export const SIGNAL = { illegal: 4, abort: 6, bus: 7, arithmetic: 8, segv: 11 };
/** The layout of a `siginfo`. */
export const SIGINFO = { error: 4, code: 8, sender: 16, address: 16, size: 24 };
export const SI_USER = 0;
export const SI_KERNEL = 0x80;
const NULL_PAGE_BYTES = 4096n;

/** Linux's signals that end a process with a dump. */
const SIGNALS: Record<number, Signal | undefined> = {
  3: { name: 'SIGQUIT', cause: 'outside', meaning: 'it was told to quit' },
  4: {
    name: 'SIGILL',
    cause: 'illegal-instruction',
    meaning: 'it ran an illegal instruction, as compilers emit for a trap',
    causes: {},
  },
  5: { name: 'SIGTRAP', cause: 'trap', meaning: 'it reached a trap or breakpoint' },
  6: { name: 'SIGABRT', cause: 'abort', meaning: 'it aborted' },
  7: {
    name: 'SIGBUS',
    cause: 'bad-address',
    meaning: 'it used memory that could not be supplied',
    causes: { 1: 'it used a misaligned address', 2: 'it used a mapped file past its end' },
  },
  8: {
    name: 'SIGFPE',
    cause: 'arithmetic',
    meaning: 'an arithmetic operation failed',
    causes: { 1: 'it divided an integer by zero, or the quotient overflowed' },
  },
  11: {
    name: 'SIGSEGV',
    cause: 'bad-address',
    meaning: 'it used an invalid address',
    causes: {
      1: 'it used an address at which nothing is mapped',
      2: 'it used memory in a way that is not allowed there',
    },
  },
  24: { name: 'SIGXCPU', cause: 'limit', meaning: 'it passed its limit of processor time' },
  25: { name: 'SIGXFSZ', cause: 'limit', meaning: 'it passed its limit of file size' },
  31: { name: 'SIGSYS', cause: 'system-call', meaning: 'it made a system call that is not allowed' },
};

/**
 * Null for a signal that only stops a process. `code` is `si_code`. Up to 0 it says that there was no fault, so no
 * address; `fault` says that the address is a fault's, of unknown cause, and null that it is unless it is 0.
 */
export function describeSignal(
  number: number,
  code: number | 'fault' | null,
  address: bigint,
  threadId: number,
): FatalSignal | null {
  const signal = SIGNALS[number];
  if (!signal) return null;
  const hasAddress =
    signal.causes !== undefined && (typeof code !== 'number' || (code > 0 && code < SI_KERNEL));
  // The kernel also gives 0 for an address that the processor rejects outright, and only the code tells.
  const isCertain = hasAddress && (code !== null || address > 0n);
  const isNull = isCertain && signal.name === 'SIGSEGV' && address < NULL_PAGE_BYTES;
  return {
    signal: signal.name,
    cause: isNull ? 'null-pointer' : signal.cause,
    meaning: isNull
      ? 'it used a null pointer'
      : (signal.causes?.[typeof code === 'number' ? code : 0] ?? signal.meaning),
    faultAddress: hasAddress ? `0x${address.toString(16)}` : null,
    threadId,
  };
}

/** The same for a signal that a text names. */
export function describeNamedSignal(name: string, code: number, address: bigint | null): FatalSignal | null {
  const number = Object.keys(SIGNALS).find((key) => SIGNALS[Number(key)]?.name === name);
  return describeSignal(Number(number), address === null ? SI_USER : code, address ?? 0n, 0);
}

/** A fault's signal that the program sent itself proves no fault. */
export function asRaised(signal: FatalSignal, sentTo: FatalSignal['sentTo']): FatalSignal {
  if (signal.cause === 'abort' || signal.cause === 'trap' || signal.cause === 'limit')
    return { ...signal, sentTo };
  const meaning = 'the program raised the signal itself, as a crash handler does after a fault';
  return { ...signal, sentTo, cause: 'unknown', meaning };
}
