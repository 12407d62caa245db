// What a thread's stack says of why it waits.
import type { ThreadClaim } from '../../../../shared/contract.ts';
import { code } from '../../../../shared/text/names.ts';
import { type Evidence, framesOf, hasFrame } from '../../../analysis/findings/evidence.ts';
import type { UnownedWait } from '../../../analysis/findings/runtime-rules.ts';
import { NO_STACK, type ThreadRecord } from '../../../models/stacks.ts';

/** Java's calls that wait for a task's result, for a permit, and for a lock that readers can hold. */
const CALLS = {
  result: /^java\.util\.concurrent\.(?:FutureTask|CompletableFuture|ForkJoinTask)\.(?:get|join)$/,
  sharedLock:
    /^java\.util\.concurrent\.locks\.(?:ReentrantReadWriteLock\W(?:Read|Write)Lock\.lock|StampedLock\.(?:read|write)Lock)(?:Interruptibly)?$/,
  permit: /^java\.util\.concurrent\.Semaphore\.acquire(?:Uninterruptibly)?$/,
};

/** Of a Java method. */
export const classOf = (name: string | null): string => name?.slice(0, name.lastIndexOf('.')) ?? '';

/** The name of the call of that sort in which a thread waits without a timeout, if the program made one. */
export function waitCall(evidence: Evidence, thread: number, sort: keyof typeof CALLS): string | null {
  if (evidence.threads[thread].state !== 'WAITING') return null;
  let call: string | null = null;
  for (const frame of framesOf(evidence, thread)) {
    if (frame.category !== 'runtime') return call;
    if (CALLS[sort].test(frame.function ?? '')) call = frame.name;
  }
  return null;
}

/** The claim that they are all in a call that `waitCall` named. */
export function inCall(
  { threads, stacks, frames }: Evidence,
  members: number[],
  name: string,
): ThreadClaim[] {
  for (let entry = threads[members[0]].stack; entry !== NO_STACK; entry = stacks.parent[entry])
    if (frames[stacks.frame[entry]].name === name)
      return [{ claim: 'in-call', threads: members, frame: stacks.frame[entry] }];
  return [];
}

/** A thread of a Java pool that has no task. */
export const awaitsTask = (evidence: Evidence, thread: number): boolean =>
  hasFrame(
    evidence,
    thread,
    (frame) => frame.function === 'java.util.concurrent.ThreadPoolExecutor.getTask',
  ) && evidence.threads[thread].state.endsWith('WAITING');

export function unownedWait(evidence: Evidence, thread: number): UnownedWait | null {
  const { lockWait } = evidence.threads[thread];
  if (lockWait?.native?.noHolder === 'unlisted' && !lockWait.native.isTimed)
    return {
      lock: `a ${code(lockWait.lock.name)}`,
      howToSee: '`jstack -l PID` names that owner if it is a platform thread.',
    };
  return !lockWait && waitCall(evidence, thread, 'sharedLock') !== null
    ? { lock: 'a read-write lock', howToSee: '`jstack -l PID` names a writer that holds it, but no readers.' }
    : null;
}

export const isOnMonitor = ({ kind, state }: ThreadRecord): boolean =>
  kind === 'java' && /^(?:blocked|monitor)$/i.test(state);
