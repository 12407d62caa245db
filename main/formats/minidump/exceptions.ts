import type { FatalSignal, ProcessDump } from '../common/process/dump.ts';
import { describeSignal } from '../common/process/signals.ts';

export const EXCEPTION = {
  threadId: 0,
  code: 8,
  flags: 12,
  address: 24,
  parameterCount: 32,
  parameters: 40,
  context: 160,
  size: 168,
};

/** A name, a cause and a meaning. */
type Known = Record<number, [string, FatalSignal['cause'], string] | undefined>;

const WINDOWS_ACCESS = [0xc0000005, 0xc0000006];
const WINDOWS: Known = {
  0x40000015: ['STATUS_FATAL_APP_EXIT', 'abort', 'it aborted'],
  0x80000003: ['EXCEPTION_BREAKPOINT', 'trap', 'it reached a trap or breakpoint'],
  0xc0000005: ['EXCEPTION_ACCESS_VIOLATION', 'bad-address', 'it used an invalid address'],
  0xc0000006: ['EXCEPTION_IN_PAGE_ERROR', 'bad-address', 'it used memory that could not be supplied'],
  0xc000001d: ['EXCEPTION_ILLEGAL_INSTRUCTION', 'illegal-instruction', 'it ran an illegal instruction'],
  0xc0000094: ['EXCEPTION_INT_DIVIDE_BY_ZERO', 'arithmetic', 'it divided an integer by zero'],
  0xc00000fd: ['EXCEPTION_STACK_OVERFLOW', 'stack-overflow', 'it ran out of stack'],
  0xc0000374: ['STATUS_HEAP_CORRUPTION', 'heap-corruption', 'its heap was found damaged'],
  0xc0000409: ['STATUS_STACK_BUFFER_OVERRUN', 'abort', 'it ended itself after a failed check'],
  0xe06d7363: ['C++ exception', 'exception', 'nothing caught it'],
};

const MAC_ACCESS = 1;
const MAC_CRASH = 10;
const MAC: Known = {
  1: ['EXC_BAD_ACCESS', 'bad-address', 'it used an invalid address'],
  2: ['EXC_BAD_INSTRUCTION', 'illegal-instruction', 'it ran an illegal instruction'],
  3: ['EXC_ARITHMETIC', 'arithmetic', 'an arithmetic operation failed'],
  5: ['EXC_SOFTWARE', 'unknown', 'it aborted, or raised an exception'],
  6: ['EXC_BREAKPOINT', 'trap', 'it reached a trap or breakpoint'],
  [MAC_CRASH]: ['EXC_CRASH', 'unknown', 'a signal ended it'],
};

/** The same on Linux and macOS. */
const SIGABRT = 6;
const MAC_SIGNALS: Record<number, string | undefined> = {
  3: 'SIGQUIT',
  4: 'SIGILL',
  5: 'SIGTRAP',
  7: 'SIGEMT',
  8: 'SIGFPE',
  9: 'SIGKILL',
  10: 'SIGBUS',
  11: 'SIGSEGV',
  12: 'SIGSYS',
};

/** What Crashpad and Breakpad record when a dump was asked for, and the process went on. */
const REQUESTED = [0, 0x0517a7ed, 0x43507378, 0xffffffff];

const hex = (value: bigint | number): string => `0x${value.toString(16)}`;

/** Crashpad's code is the fault behind an EXC_CRASH, so 0 if there was none. The signal is in the parameters. */
function macSignal(record: Buffer, threadId: number): FatalSignal | null {
  const isCrash =
    record.readUInt32LE(EXCEPTION.parameterCount) >= 2 &&
    record.readUInt32LE(EXCEPTION.parameters) === MAC_CRASH;
  if (!isCrash) return null;
  const number = record.readUInt32LE(EXCEPTION.parameters + 8) >>> 24;
  if (number === SIGABRT) return describeSignal(number, 0, 0n, threadId);
  return {
    signal: MAC_SIGNALS[number] ?? 'EXC_CRASH',
    cause: 'unknown',
    meaning: 'a signal ended it',
    faultAddress: null,
    threadId,
  };
}

/** `isFaultAddress` judges the address of a Linux record that has no `si_code`. */
export function readFatalSignal(
  record: Buffer,
  system: ProcessDump['system'],
  isFaultAddress: (address: bigint, threadId: number) => boolean,
): FatalSignal | null {
  const threadId = record.readUInt32LE(EXCEPTION.threadId);
  const code = record.readUInt32LE(EXCEPTION.code);
  const address = record.readBigUInt64LE(EXCEPTION.address);
  if (system === 'Linux') {
    const flags = record.readInt32LE(EXCEPTION.flags);
    return describeSignal(
      code,
      flags === 0 && isFaultAddress(address, threadId) ? null : flags,
      address,
      threadId,
    );
  }
  const signalled = system === 'macOS' && (code === 0 || code === MAC_CRASH) && macSignal(record, threadId);
  if (signalled) return signalled;
  if (REQUESTED.includes(code)) return null;
  const [signal, cause, meaning] = (system === 'Windows' ? WINDOWS : MAC)[code] ?? [
    `exception ${hex(code)}`,
    'unknown',
    'nothing handled it',
  ];
  const used = system === 'Windows' ? record.readBigUInt64LE(EXCEPTION.parameters + 8) : address;
  const hasAddress = system === 'Windows' ? WINDOWS_ACCESS.includes(code) : code === MAC_ACCESS;
  return { signal, cause, meaning, faultAddress: hasAddress ? hex(used) : null, threadId };
}
