// A traceback says for how many minutes a goroutine has waited, and a mutex is seldom meant to be held so long.
import type { Finding } from '../../../../shared/contract.ts';
import type { Evidence } from '../../../analysis/findings/evidence.ts';
import {
  inPlace,
  lineOf,
  placed,
  placeKeys,
  subjectPhrase,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import { isOnMutex, MUTEX_REMEDY, waitedText } from './places.ts';

/** `explained` are the goroutines that other findings speak of. */
export function findLongWaits(evidence: Evidence, explained: Set<number>): Finding[] {
  const waiters = [...evidence.threads.keys()].filter(
    (thread) => isOnMutex(evidence, thread) && !explained.has(thread),
  );
  return [...Map.groupBy(waiters, placeKeys(evidence)).values()].flatMap((threads): Finding[] => {
    const waited = waitedText(evidence, threads);
    if (!waited) return [];
    const [[first], isOne] = [threads, threads.length === 1];
    const place = threadPlace(evidence, first);
    return [
      {
        kind: 'contention',
        rule: 'stuck-threads',
        title: `${subjectPhrase(evidence, threads)} ${isOne ? 'waits for a mutex' : 'wait for a mutex at one place'}.`,
        text: `${isOne ? 'It is' : 'They are'} ${evidence.threads[first].stateText}${inPlace(place)}. ${waited} A mutex does not record its holder.`,
        evidence: [threadFact(evidence, first, isOne ? '' : 'For example: ')],
        remedy: MUTEX_REMEDY,
        bytes: null,
        ...lineOf(place),
        subject: { kind: 'thread', thread: first },
        deadlock: null,
        threads,
        threadClaims: placed(evidence, threads, place),
      },
    ];
  });
}
