import type { Fatality, ProcessDump } from '../process/dump.ts';
import { fatalSignal } from '../process/signals.ts';

export const EXCEPTION = {
  threadId: 0,
  code: 8,
  flags: 12,
  address: 24,
  parameters: 40,
  context: 160,
  size: 168,
};

/** A name and a meaning. */
type Known = Record<number, [string, string] | undefined>;

const WINDOWS_ACCESS = [0xc0000005, 0xc0000006];
const WINDOWS: Known = {
  0x40000015: ['STATUS_FATAL_APP_EXIT', 'it aborted'],
  0x80000003: ['EXCEPTION_BREAKPOINT', 'it reached a trap or breakpoint'],
  0xc0000005: ['EXCEPTION_ACCESS_VIOLATION', 'it used an invalid address'],
  0xc0000006: ['EXCEPTION_IN_PAGE_ERROR', 'it used memory that could not be supplied'],
  0xc000001d: ['EXCEPTION_ILLEGAL_INSTRUCTION', 'it ran an illegal instruction'],
  0xc0000094: ['EXCEPTION_INT_DIVIDE_BY_ZERO', 'it divided an integer by zero'],
  0xc00000fd: ['EXCEPTION_STACK_OVERFLOW', 'it ran out of stack'],
  0xc0000374: ['STATUS_HEAP_CORRUPTION', 'its heap was found damaged'],
  0xc0000409: ['STATUS_STACK_BUFFER_OVERRUN', 'it ended itself after a failed check'],
  0xe06d7363: ['C++ exception', 'nothing caught it'],
};

const MAC_ACCESS = 1;
const MAC: Known = {
  1: ['EXC_BAD_ACCESS', 'it used an invalid address'],
  2: ['EXC_BAD_INSTRUCTION', 'it ran an illegal instruction'],
  3: ['EXC_ARITHMETIC', 'an arithmetic operation failed'],
  5: ['EXC_SOFTWARE', 'it aborted, or raised an exception'],
  6: ['EXC_BREAKPOINT', 'it reached a trap or breakpoint'],
  10: ['EXC_CRASH', 'a signal ended it'],
};

/** What Crashpad and Breakpad record when a dump was asked for, and the process went on. */
const REQUESTED = [0, 0x0517a7ed, 0x43507378, 0xffffffff];

const hex = (value: bigint | number): string => `0x${value.toString(16)}`;

export function readFatality(record: Buffer, system: ProcessDump['system']): Fatality | null {
  const threadId = record.readUInt32LE(EXCEPTION.threadId);
  const code = record.readUInt32LE(EXCEPTION.code);
  const address = record.readBigUInt64LE(EXCEPTION.address);
  if (system === 'Linux') return fatalSignal(code, record.readInt32LE(EXCEPTION.flags), address, threadId);
  if (REQUESTED.includes(code)) return null;
  const [signal, meaning] = (system === 'Windows' ? WINDOWS : MAC)[code] ?? [
    `exception ${hex(code)}`,
    'nothing handled it',
  ];
  const used = system === 'Windows' ? record.readBigUInt64LE(EXCEPTION.parameters + 8) : address;
  const hasAddress = system === 'Windows' ? WINDOWS_ACCESS.includes(code) : code === MAC_ACCESS;
  return { signal, meaning, faultAddress: hasAddress ? hex(used) : null, threadId };
}
