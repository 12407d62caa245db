// Recognises glibc's locks by the words around the futex, so no symbols are needed. The layouts are those of 2.25 and
// later, and are the same on x86-64 and AArch64. Any data can lie beside a futex, so every field must fit.
import type { Memory } from '../../../../target/memory.ts';
import type { FutexWait } from './futex.ts';
import { MAX_THREAD_ID } from './thread-ids.ts';

export interface OwnedLock {
  activity: 'mutex' | 'rwlock';
  address: number;
  /** A thread's id in the process's own namespace, or null if readers have it. */
  owner: number | null;
}

const MUTEX = { count: 4, owner: 8, users: 12, kind: 16, list: 24, bytes: 40 };
const KIND = { type: 3, recursive: 1, robust: 16, inherits: 32, shared: 128, elision: 256 | 512 };
const CONTENDED = 2;
const ID_MASK = 0x3fffffff;

const RWLOCK = { phase: 8, writersTurn: 12, padding: 16, writer: 24, shared: 28, flags: 48, bytes: 56 };
const STATE = { writePhase: 1, writeLocked: 2, readersWait: 4, readerShift: 3 };
/** The values of its two futex words while someone waits on them. */
const AWAITED = { clear: 2, set: 3 };

const isId = (id: number): boolean => id > 0 && id <= MAX_THREAD_ID;

export function mutexAt(memory: Memory, futex: FutexWait): OwnedLock | null {
  const { address, command, expected, isShared, isTimed } = futex;
  if (address % 8 !== 0 || !memory.has(address, MUTEX.bytes)) return null;
  const [word, count, owner, users, kind] = [0, MUTEX.count, MUTEX.owner, MUTEX.users, MUTEX.kind].map(
    (offset) => memory.u32(address + offset),
  );
  const known = KIND.type | KIND.robust | KIND.inherits | KIND.shared | KIND.elision;
  if (kind & ~known || !isId(owner) || !isId(users) || Boolean(kind & KIND.shared) !== isShared) return null;
  if ((command === 'lock-pi') !== Boolean(kind & KIND.inherits)) return null;
  if (command === 'wait-bitset' && !isTimed) return null;
  const fits =
    kind & (KIND.robust | KIND.inherits)
      ? (word & ID_MASK) === owner
      : expected === CONTENDED &&
        (word === 1 || word === CONTENDED) &&
        count > 0 === ((kind & KIND.type) === KIND.recursive) &&
        memory.word(address + MUTEX.list) === 0;
  return fits ? { activity: 'mutex', address, owner } : null;
}

function rwlockFrom(memory: Memory, futex: FutexWait, offset: number): OwnedLock | null {
  const { expected, isShared } = futex;
  const address = futex.address - offset;
  if (address % 8 !== 0 || !memory.has(address, RWLOCK.bytes)) return null;
  const field = (at: number): number => memory.u32(address + at);
  const isSound =
    field(RWLOCK.phase) <= AWAITED.set &&
    field(RWLOCK.writersTurn) <= AWAITED.set &&
    memory.word(address + RWLOCK.padding) === 0 &&
    field(RWLOCK.shared) === Number(isShared) &&
    field(RWLOCK.flags) <= 2;
  const [state, writer] = [field(0), field(RWLOCK.writer)];
  if (!isSound || !(state & STATE.writeLocked) || field(offset) !== expected) return null;
  const hasReaders = state >>> STATE.readerShift > 0;
  const waitsForTurn = offset === RWLOCK.writersTurn && expected === AWAITED.set;
  if (state & STATE.writePhase) {
    const waitsToRead = offset === RWLOCK.phase && expected === AWAITED.set && hasReaders;
    return (waitsForTurn || waitsToRead) && isId(writer)
      ? { activity: 'rwlock', address, owner: writer }
      : null;
  }
  // Where writers are preferred, new readers wait on the state itself.
  const waitsForReaders =
    offset === 0 ? Boolean(state & STATE.readersWait) : offset === RWLOCK.phase && expected === AWAITED.clear;
  return (waitsForTurn || waitsForReaders) && hasReaders && writer === 0
    ? { activity: 'rwlock', address, owner: null }
    : null;
}

export function rwlockAt(memory: Memory, futex: FutexWait): OwnedLock | null {
  if (futex.command === 'lock-pi') return null;
  const found = [RWLOCK.phase, RWLOCK.writersTurn, 0].flatMap((at) => rwlockFrom(memory, futex, at) ?? []);
  return found.length === 1 ? found[0] : null;
}

/** Both count their waiters, who cannot be more than `threads`. Null unless exactly one of the two fits. */
export function conditionOrSemaphore(
  memory: Memory,
  { address, command, expected, isShared, isRealtime, isTimed }: FutexWait,
  threads: number,
): 'condition' | 'semaphore' | null {
  if (command !== 'wait-bitset' || !(isRealtime || isTimed)) return null;
  const areWaiters = (count: number): boolean => count > 0 && count <= threads;
  const isSemaphore =
    address % 8 === 0 &&
    expected === 0 &&
    areWaiters(memory.u32(address + 4)) &&
    memory.u32(address + 8) === (isShared ? 128 : 0);
  // A condition ends in two futex words. The word before them has the count, and whether it is shared.
  const words = address - (address % 8);
  const references = memory.u32(words - 4);
  // It starts with twice the number of all waits so far. glibc 2.41 made it shorter.
  const hasSequence = [40, 32].some((back) => memory.word(words - back) >= 2 * (references >>> 3));
  const isCondition = areWaiters(references >>> 3) && (references & 5) === Number(isShared) && hasSequence;
  return isSemaphore === isCondition ? null : isSemaphore ? 'semaphore' : 'condition';
}
