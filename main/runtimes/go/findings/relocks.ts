// A method that holds its type's mutex, and calls another that locks it, waits for itself.
import type { Finding } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { threadName } from '../../../../shared/text/threads.ts';
import { type Evidence, fact, hasFrame } from '../../../analysis/findings/evidence.ts';
import {
  framePhrase,
  inFrame,
  placed,
  placeOfThread,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import { outerMethod, receiverOf } from './methods.ts';
import { isOnMutex, waitedText } from './places.ts';

function describe(evidence: Evidence, waiters: number[]): Finding | null {
  const first = waiters.find((thread) => outerMethod(evidence, thread));
  const outer = first === undefined ? undefined : outerMethod(evidence, first);
  if (first === undefined || !outer) return null;
  const [record, place] = [evidence.threads[first], threadPlace(evidence, first)];
  const others = waiters.filter((thread) => thread !== first);
  const subject = { kind: 'thread', thread: first } as const;
  const sentences = [
    `It is ${record.stateText}${inFrame(place?.frame ?? null)}, called from ${framePhrase(outer)}, a method of the same type.`,
    'If that holds the mutex already, this is a deadlock.',
    others.length > 0
      ? `${plural(others.length, 'more goroutine waits', 'more goroutines wait')} for a mutex in that type’s methods, and no other is in any of them.`
      : 'No other goroutine is in any of that type’s methods.',
    waitedText(evidence, waiters),
    'A mutex does not record its holder.',
  ];
  return {
    kind: 'contention',
    rule: 'stuck-threads',
    title: `${threadName(record)} may be waiting for a mutex that it holds itself.`,
    text: sentences.filter(Boolean).join(' '),
    evidence: [
      threadFact(evidence, first),
      fact('Its caller, which may hold the mutex', outer, subject),
      ...others.slice(0, 1).map((thread) => threadFact(evidence, thread, 'Also waiting: ')),
    ],
    remedy:
      'Go’s mutexes are not re-entrant: have the inner method expect the lock to be held. If the caller does not hold it, some path returned without unlocking.',
    bytes: null,
    location: outer.location,
    locationLabel: 'this call asks for the mutex, perhaps again',
    subject,
    deadlock: null,
    threads: waiters,
    threadClaims: placed(evidence, [first], place),
  };
}

/** `explained` are the goroutines that other findings speak of. */
export function findRelocks(evidence: Evidence, explained: Set<number>): Finding[] {
  const all = [...evidence.threads.keys()].filter((thread) => evidence.threads[thread].kind === 'goroutine');
  const waiters = all.filter((thread) => isOnMutex(evidence, thread) && !explained.has(thread));
  const oneOfEachStack = new Map(all.map((thread) => [evidence.threads[thread].stack, thread]));
  const byType = Map.groupBy(waiters, (thread) => receiverOf(placeOfThread(evidence, thread)));
  return [...byType].flatMap(([receiver, same]) => {
    if (receiver === undefined) return [];
    const stacks = new Set(same.map((thread) => evidence.threads[thread].stack));
    const mayHold = ([stack, thread]: [number, number]): boolean =>
      !stacks.has(stack) && hasFrame(evidence, thread, ({ name }) => name.startsWith(receiver));
    return oneOfEachStack.entries().some(mayHold) ? [] : (describe(evidence, same) ?? []);
  });
}
