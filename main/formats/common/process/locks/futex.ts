// The arguments of a futex call that waits.
import type { Memory } from '../../../../target/memory.ts';

const PRIVATE = 0x80;
const REALTIME = 0x100;
const COMMANDS: Partial<Record<number, FutexWait['command']>> = {
  0: 'wait',
  6: 'lock-pi',
  9: 'wait-bitset',
  13: 'lock-pi',
};

export interface FutexWait {
  address: number;
  command: 'wait' | 'wait-bitset' | 'lock-pi';
  /** The thread sleeps only if the word has this value. */
  expected: number;
  /** Other processes can use the word too. */
  isShared: boolean;
  isRealtime: boolean;
  isTimed: boolean;
}

const commandOf = (operation: number): FutexWait['command'] | undefined =>
  operation < 2 * REALTIME ? COMMANDS[operation & ~(PRIVATE | REALTIME)] : undefined;

export const isFutexWait = (operation: number): boolean => commandOf(operation) !== undefined;

export const futexWaitOf = ([address, operation, expected, timeout]: number[]): FutexWait => ({
  address,
  command: commandOf(operation) ?? 'wait',
  expected,
  isShared: !(operation & PRIVATE),
  isRealtime: Boolean(operation & REALTIME),
  isTimed: timeout !== 0,
});

/** The word is in the dump, and nobody has changed it to wake the thread. */
export const isStillAwaited = (memory: Memory, { address, command, expected }: FutexWait): boolean =>
  address % 4 === 0 && memory.has(address, 4) && (command === 'lock-pi' || memory.u32(address) === expected);
