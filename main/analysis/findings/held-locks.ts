import type { Finding } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import { code } from '../../../shared/text/names.ts';
import { activityOf, type NativeActivity } from '../../../shared/text/native-states.ts';
import { threadName } from '../../../shared/text/threads.ts';
import type { ThreadWait } from '../../models/results.ts';
import { isJoin } from '../../models/waits.ts';
import { byAddress } from '../lock-waits.ts';
import type { Evidence } from './evidence.ts';
import { type RuntimeRules, threadRules, type UnownedWait } from './runtime-rules.ts';
import {
  describeThread,
  lineOf,
  nameOf,
  placed,
  placeKeys,
  threadPlace,
  threadFact,
} from './thread-places.ts';

const MAX_WAITERS_LISTED = 5;
/** A dump of a busy program often catches a thread or two at a lock. A report of a hang is taken because one waits. */
const MIN_QUEUE_IN_HEAP = 3;
/** A lock whose holder is on the processor may be about to be free. */
const MIN_BEHIND_RUNNING = 10;
export const LOCK_REMEDY = 'Do slow work outside the lock, or split what it guards.';
const ASLEEP_REMEDY =
  'Release the lock before that wait. If the holder should not have it there, look for a path that returns or throws without unlocking.';
const ENDED_BY_OTHERS = new Set<NativeActivity | null>(['condition', 'semaphore', 'barrier', 'join']);

/** Time alone does not end its wait, so even one thread behind it may stay there. */
function isAsleep({ threads }: Evidence, thread: number): boolean {
  const record = threads[thread];
  return ENDED_BY_OTHERS.has(activityOf(record)) && record.lockWait?.native?.isTimed === false;
}

function isWorthTelling(evidence: Evidence, head: number, waits: ThreadWait[]): boolean {
  const { threads } = evidence;
  const { lockWait } = threads[waits[0].thread];
  if (!lockWait?.native) return Boolean(lockWait) || waits.length >= MIN_QUEUE_IN_HEAP;
  // The crash is the news, and a queue forms while it is handled.
  if (threads[head].crashed) return false;
  const activity = activityOf(threads[head]);
  // A pool's workers may take turns at waiting for the next connection.
  const functionOf = (thread: number): string | undefined => threadPlace(evidence, thread)?.frame.name;
  const isTakingTurns =
    (activity === 'accept' || activity === 'poll') &&
    waits.every(({ thread }) => functionOf(thread) === functionOf(head));
  const least = isAsleep(evidence, head)
    ? 1
    : activity === 'running'
      ? MIN_BEHIND_RUNNING
      : MIN_QUEUE_IN_HEAP;
  return !isTakingTurns && waits.filter(({ thread }) => !threads[thread].idle).length >= least;
}

/** The chain of owners breaks off at such a wait, so it may as well lead back to one of the waiters. */
function unownedWaitOf(evidence: Evidence, rules: RuntimeRules[], thread: number): UnownedWait | null {
  const record = evidence.threads[thread];
  const own = threadRules(rules, record)?.unownedWait?.(evidence, thread);
  if (own) return own;
  const { lockWait } = record;
  const isLock = lockWait?.native
    ? !lockWait.native.isTimed && lockWait.native.noHolder !== 'ownerless'
    : lockWait?.kind === 'monitor';
  return isLock && lockWait?.holder === null && !isJoin(lockWait)
    ? { lock: 'another lock', howToSee: 'Dump again to see whether these threads move.' }
    : null;
}

/** One from each place comes first: the odd one out may be the other half of a deadlock. */
function oddOnesFirst(evidence: Evidence, waits: ThreadWait[]): ThreadWait[] {
  const placeKey = placeKeys(evidence);
  const firsts = new Set(
    Map.groupBy(waits, ({ thread }) => placeKey(thread))
      .values()
      .map(([first]) => first),
  );
  return [...firsts, ...waits.filter((wait) => !firsts.has(wait))];
}

/** Threads that the input says are queuing for a lock, by the thread at the head of the queue. */
export function findHeldLocks(evidence: Evidence, rules: RuntimeRules[]): Finding[] {
  const { threads } = evidence;
  const queuing = evidence.threadWaits.filter(
    ({ thread, deadlock, waitsFor }, row) =>
      (threads[thread].lockWait || evidence.waits[row].kind === 'lock') &&
      // A join is no lock. A wait with a timeout ends by itself, and may close a loop.
      !isJoin(threads[thread].lockWait) &&
      !threads[thread].lockWait?.native?.isTimed &&
      deadlock === null &&
      waitsFor.length > 0,
  );
  const holderOf = new Map(queuing.map(({ thread, waitsFor }) => [thread, waitsFor[0]]));
  const headOf = (thread: number): number => {
    const passed: number[] = [];
    let head = thread;
    for (let next; (next = holderOf.get(head)) !== undefined; head = next) passed.push(head);
    for (const waiter of passed) holderOf.set(waiter, head);
    return head;
  };
  const lockOf = ({ thread, lockName }: ThreadWait): string => {
    const stated = threads[thread].lockWait?.lock.name;
    return (lockName ?? byAddress(threads[thread]))?.phrase ?? (stated ? code(stated) : 'the lock');
  };

  return [...Map.groupBy(queuing, ({ thread }) => headOf(thread))]
    .filter(([head, waits]) => isWorthTelling(evidence, head, waits))
    .map(([head, waits]): Finding => {
      const others = waits.length > 1 ? ` and ${plural(waits.length - 1, 'other')} are` : ' is';
      const waiters = waits.map(({ thread }) => thread);
      const unowned = unownedWaitOf(evidence, rules, head);
      const facts = (unowned ? oddOnesFirst(evidence, waits) : waits)
        .slice(0, MAX_WAITERS_LISTED)
        .map((wait) =>
          threadFact(
            evidence,
            wait.thread,
            '',
            `: ${nameOf(evidence, wait.waitsFor[0])} holds ${lockOf(wait)}`,
          ),
        );
      const held = waits.find(({ waitsFor }) => waitsFor[0] === head)?.lockName?.phrase ?? 'a lock';
      const place = threadPlace(evidence, head);
      const asleep = isAsleep(evidence, head);
      const outlook = asleep
        ? ' That wait has no timeout. One dump does not show how long it has lasted.'
        : unowned
          ? ` It waits for ${unowned.lock}, whose owner the dump does not give. If one of the threads behind it is that owner, this is a deadlock.`
          : '';
      return {
        kind: 'contention',
        rule: 'stuck-threads',
        title: `${threadName(threads[waiters[0]])}${others} held up by ${nameOf(evidence, head)}${unowned ? ', and may be deadlocked with it' : ''}.`,
        text: `${describeThread(evidence, head)}, and keeps ${held} meanwhile.${outlook}`,
        evidence: [...facts, threadFact(evidence, head)],
        remedy: unowned
          ? `${unowned.howToSee} If it is a deadlock, take the locks in the same order everywhere.`
          : asleep
            ? ASLEEP_REMEDY
            : LOCK_REMEDY,
        bytes: null,
        ...lineOf(place, unowned !== null),
        subject: { kind: 'thread', thread: head },
        deadlock: null,
        threads: waiters,
        threadClaims: [
          { claim: 'behind', threads: waiters, heads: [head] },
          ...placed(evidence, [head], place),
        ],
      };
    });
}
