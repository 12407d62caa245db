import type { Finding } from '../../../shared/contract.ts';
import { plural } from '../../../shared/format.ts';
import { fact, type HeapEvidence } from './evidence.ts';
import { describeThread, inPlace, placeOfThread } from './thread-places.ts';

// How many threads at one place are too many. A pool idles on one queue, and a server has a thread for
// each connection, but few threads should ever queue for a lock.
const BEHIND_A_LOCK = 10;
const ON_ONE_OBJECT = 100;
const ANYWHERE = 1000;

export function findStuckThreads(evidence: HeapEvidence): Finding[] {
  const { threads, waits, threadWaits } = evidence;
  const waitOf = new Map(
    threadWaits.map((wait, index) => [wait.thread, { ...wait, object: waits[index].objects.at(0) }]),
  );
  const waiting = [...threads.keys()].filter(
    (thread) => threads[thread].depth > 0 && (waitOf.get(thread)?.deadlock ?? null) === null,
  );
  const crowds = Map.groupBy(waiting, (thread) => `${threads[thread].stack} ${threads[thread].state}`);
  return [...crowds.values()]
    .filter((crowd) => crowd.length >= BEHIND_A_LOCK)
    .sort((a, b) => b.length - a.length)
    .flatMap((crowd): Finding[] => {
      const [first] = crowd;
      const place = placeOfThread(evidence, first);
      const wait = waitOf.get(first);
      const onOneObject =
        wait?.object !== undefined && crowd.every((thread) => waitOf.get(thread)?.object === wait.object);
      // Readers of a Chan queue behind one of their own, who waits for the next item.
      const owner = onOneObject
        ? wait.waitsFor.find((other) => placeOfThread(evidence, other) !== place)
        : undefined;
      if (crowd.length < (owner !== undefined ? BEHIND_A_LOCK : onOneObject ? ON_ONE_OBJECT : ANYWHERE))
        return [];
      const subject = { kind: 'thread', thread: first } as const;
      const cause =
        owner === undefined
          ? ''
          : ` They need what another thread holds: ${describeThread(evidence, owner)}.`;
      return [
        {
          kind: 'contention',
          rule: 'stuck-threads',
          title: `${plural(crowd.length, 'thread')} wait at one place.`,
          text: `They are ${threads[first].stateText}${inPlace(place)}${onOneObject ? ', all for the same one' : ''}.${cause}`,
          evidence: [
            fact(`For example: ${describeThread(evidence, first)}`, place, subject),
            ...(owner === undefined
              ? []
              : [
                  fact(`The holder: ${describeThread(evidence, owner)}`, placeOfThread(evidence, owner), {
                    kind: 'thread',
                    thread: owner,
                  }),
                ]),
          ],
          remedy:
            owner === undefined
              ? 'Unless this is an idle pool, threads are started faster than they finish: bound their number, and give the wait a `timeout`.'
              : 'Do slow work outside the lock, or split what it guards.',
          bytes: null,
          location: place?.location ?? null,
          subject,
          deadlock: null,
        },
      ];
    });
}
