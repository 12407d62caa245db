// Queues at native locks whose holders are not known. They may be slow, or stuck for good.
import type { Finding } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import { byAddress, whyUnknown } from '../lock-waits.ts';
import { HOW_LONG } from './crowd.ts';
import type { Evidence } from './evidence.ts';
import { lineOf, placed, threadFact, threadPlace } from './thread-places.ts';

const MIN_QUEUE = 5;
const MAX_LISTED = 3;

export function findUnownedLocks(evidence: Evidence): Finding[] {
  const { threads } = evidence;
  const waiters = [...threads.keys()].filter((thread) => {
    const { lockWait, idle } = threads[thread];
    return !idle && whyUnknown(lockWait) !== null && lockWait?.native?.noHolder !== 'ownerless';
  });
  const lockOf = (thread: number): string | null | undefined =>
    threads[thread].lockWait?.lock.id ?? threads[thread].lockWait?.native?.word;
  return [...Map.groupBy(waiters, lockOf).values()]
    .filter((queue) => queue.length >= MIN_QUEUE)
    .map((queue): Finding => {
      const [first] = queue;
      const { lockWait } = threads[first];
      const name = lockWait?.native?.name ?? byAddress(threads[first]);
      const place = threadPlace(evidence, first);
      return {
        kind: 'contention',
        rule: 'stuck-threads',
        title: `${plural(queue.length, 'thread')} wait for ${name?.phrase ?? 'one lock'}.`,
        text: `Its holder is not known: ${whyUnknown(lockWait)}. ${HOW_LONG}`,
        evidence: queue.slice(0, MAX_LISTED).map((thread) => threadFact(evidence, thread)),
        remedy:
          'Look in the stacks for a thread that has taken this lock, these threads included. Dump again to see whether they move.',
        bytes: null,
        ...lineOf(place),
        subject: { kind: 'thread', thread: first },
        deadlock: null,
        threads: queue,
        threadClaims: [{ claim: 'one-lock', threads: queue }, ...placed(evidence, [first], place)],
      };
    });
}
