// The threads of which it cannot be said whether they are deadlocked.
import { activityOf, type NativeActivity } from '../../shared/text/native-states.ts';
import type { ThreadWait } from '../models/results.ts';
import type { ThreadRecord } from '../models/stacks.ts';
import type { WaitRecord } from '../models/waits.ts';
import { withThoseBehind } from './deadlocks.ts';
import { type RuntimeRules, threadRules } from './findings/runtime-rules.ts';

/** It may be waiting for a mutex of C's. */
export const isInNativeCode = ({ kind, state }: ThreadRecord): boolean =>
  kind === 'native' || state === 'Native' || state.startsWith('BlockedOnCCall');

/** As for a runtime's threads, what the outside world or the clock ends is no deadlock. */
const NEEDS_NO_THREAD = new Set<NativeActivity | null>(['running', 'sleep', 'poll', 'read', 'accept']);

/** Those whose wait is not recorded, and those behind them. `isComplete`: the heap has no holes. */
export function unknownWaits(
  threads: ThreadRecord[],
  waits: WaitRecord[],
  threadWaits: ThreadWait[],
  isComplete: boolean,
  rules: RuntimeRules[],
): Set<number> {
  const unknown = new Set<number>();
  const recorded = new Set<number>();
  threadWaits.forEach(({ thread, deadlock }, row) => {
    const { owners, onlyOwners } = waits[row];
    const { lockWait } = threads[thread];
    const isInDoubt =
      deadlock === null && threadRules(rules, threads[thread])?.mayWaitUnseen?.(threads[thread]);
    const isDecided = lockWait ? lockWait.native?.isTimed : isComplete && !isInDoubt;
    if (owners.length > 0 || onlyOwners || isDecided) recorded.add(thread);
    else unknown.add(thread);
  });
  threads.forEach((record, thread) => {
    const mayWait =
      (isInNativeCode(record) && !NEEDS_NO_THREAD.has(activityOf(record))) ||
      threadRules(rules, record)?.mayWaitUnseen?.(record);
    if (mayWait && !recorded.has(thread)) unknown.add(thread);
  });
  return withThoseBehind(
    unknown,
    threadWaits.map(({ thread, waitsFor }) => [thread, waitsFor]),
  );
}
