import type { Finding } from '../../../shared/contract.ts';
import { plural } from '../../../shared/format.ts';
import { code } from '../../../shared/names.ts';
import { threadName } from '../../../shared/threads.ts';
import { type Evidence, fact } from './evidence.ts';
import { describeThread, placeOfThread } from './thread-places.ts';

const MAX_WAITERS_LISTED = 5;

/** Threads that the input says are queuing for a lock, by the thread at the head of the queue. */
export function findHeldLocks(evidence: Evidence): Finding[] {
  const { threads } = evidence;
  const queuing = evidence.threadWaits.filter(
    ({ thread, deadlock, waitsFor }) => threads[thread].lockWait && deadlock === null && waitsFor.length > 0,
  );
  const holderOf = new Map(queuing.map(({ thread, waitsFor }) => [thread, waitsFor[0]]));
  const headOf = (thread: number): number => {
    const passed: number[] = [];
    let head = thread;
    for (let next; (next = holderOf.get(head)) !== undefined; head = next) passed.push(head);
    for (const waiter of passed) holderOf.set(waiter, head);
    return head;
  };
  const about = (thread: number, ending: string): Finding['evidence'][number] =>
    fact(describeThread(evidence, thread) + ending, placeOfThread(evidence, thread), {
      kind: 'thread',
      thread,
    });

  return [...Map.groupBy(queuing, ({ thread }) => headOf(thread))].map(([head, waits]): Finding => {
    const others = waits.length > 1 ? ` and ${plural(waits.length - 1, 'other')} are` : ' is';
    const name = (thread: number): string => threadName(threads[thread]).replace('Thread', 'thread');
    const waiters = waits
      .slice(0, MAX_WAITERS_LISTED)
      .map(({ thread, waitsFor }) =>
        about(thread, `: ${name(waitsFor[0])} holds ${code(threads[thread].lockWait?.lock.name ?? '')}`),
      );
    return {
      kind: 'contention',
      rule: 'stuck-threads',
      title: `${threadName(threads[waits[0].thread])}${others} held up by ${name(head)}.`,
      text: `${describeThread(evidence, head)}, and keeps a lock meanwhile.`,
      evidence: [...waiters, about(head, '')],
      remedy: 'Do slow work outside the lock, or split what it guards.',
      bytes: null,
      location: placeOfThread(evidence, head)?.location ?? null,
      subject: { kind: 'thread', thread: head },
      deadlock: null,
    };
  });
}
