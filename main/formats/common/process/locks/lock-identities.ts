// Which object a thread waits for. A futex word is only a part of one, and a condition has two.
import type { NativeActivity } from '../../../../../shared/text/native-states.ts';
import type { Target } from '../../../../target/target.ts';
import type { Awaited } from './futex-waits.ts';
import { type LockVariable, lockVariables } from './lock-variables.ts';

/** In glibc. A mutex is larger on AArch64. */
const SIZES: Partial<Record<NativeActivity, number[]>> = {
  mutex: [40, 48],
  rwlock: [56],
  condition: [48],
  semaphore: [32],
  barrier: [32],
};
/** How far into it the 8 bytes with its futex words are. glibc 2.41 moved those of a condition. */
const WORDS_AT: Partial<Record<NativeActivity, number[]>> = { condition: [40, 32], barrier: [0] };
/** An idle program can wait on many conditions, and each search costs a pass over the symbols. */
const MAX_TRIED_STARTS = 16;

export interface LockIdentity {
  /** Null unless it is established. */
  start: number | null;
  variable: LockVariable | undefined;
}

const possibleStarts = ({ activity, address, at }: Awaited): number[] =>
  at === 'inside' ? (WORDS_AT[activity] ?? []).map((offset) => address - (address % 8) - offset) : [];

/** A possible start counts only if a variable's type or size puts such an object there. */
export function lockIdentities(target: Target, waits: Awaited[]): (wait: Awaited) => LockIdentity {
  const locks = waits.filter(({ activity, address }) => SIZES[activity] && Number.isSafeInteger(address));
  const sizesOf = ({ activity }: Awaited): number[] => SIZES[activity] ?? [];
  const known = lockVariables(
    target,
    new Map(locks.map((wait) => [wait.address, wait.at === 'start' ? sizesOf(wait) : []])),
  );
  const starts = new Map(
    locks.flatMap((wait) => possibleStarts(wait).map((start) => [start, sizesOf(wait)])),
  );
  const tried = lockVariables(target, new Map(starts.entries().take(MAX_TRIED_STARTS)));
  return (wait) => {
    const found = possibleStarts(wait).filter((start) => (tried.get(start)?.relation ?? 'part') !== 'part');
    if (found.length === 1) return { start: found[0], variable: tried.get(found[0]) };
    return { start: wait.at === 'inside' ? null : wait.address, variable: known.get(wait.address) };
  };
}
