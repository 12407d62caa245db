// A writer that waits for an RWMutex holds back new readers. So a goroutine that takes the read lock twice can deadlock.
import type { Finding } from '../../../../shared/contract.ts';
import { formatCount, plural } from '../../../../shared/text/format.ts';
import { MIN_IN_ONE_CALL } from '../../../analysis/findings/crowd.ts';
import { type Evidence, fact } from '../../../analysis/findings/evidence.ts';
import {
  describeThread,
  framePhrase,
  lineOf,
  placed,
  placeOfThread,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import { outerMethod, receiverOf } from './methods.ts';
import { awaitedLocks, isAnyRunning, waitedText } from './places.ts';

function describe(evidence: Evidence, writer: number, readers: number[], isSure: boolean): Finding | null {
  const nested = readers.filter((thread) => outerMethod(evidence, thread));
  const waited = waitedText(evidence, [writer, ...readers]);
  const isStandstill = nested.length > 0 && !isAnyRunning(evidence);
  if (readers.length < MIN_IN_ONE_CALL && !waited && !isStandstill) return null;
  const first = nested.at(0) ?? readers[0];
  const [place, outer] = [threadPlace(evidence, first), outerMethod(evidence, first)];
  const subject = { kind: 'thread', thread: first } as const;
  const sentences = [
    `${describeThread(evidence, writer)}${isSure ? '' : ', probably the same one'}.`,
    'A writer waits until the earlier readers unlock, and holds back new ones.',
    outer &&
      `Of the readers, ${formatCount(nested.length)} ${nested.length === 1 ? 'asks' : 'ask'} from within another method of the same type, such as ${framePhrase(outer)}. If that holds the read lock already, this is a deadlock.`,
    waited,
    'A mutex does not record its holders.',
  ];
  return {
    kind: 'contention',
    rule: 'stuck-threads',
    title: `${plural(readers.length, 'goroutine waits', 'goroutines wait')} to read-lock an RWMutex, ${isSure ? '' : 'probably '}behind a writer.`,
    text: sentences.filter(Boolean).join(' '),
    evidence: [
      threadFact(evidence, first, 'A reader: '),
      ...(outer ? [fact('Its caller, which may hold the read lock', outer, subject)] : []),
      threadFact(evidence, writer, 'The writer: '),
    ],
    remedy: outer
      ? 'Never take a read lock twice in one goroutine: have the inner method expect the lock to be held.'
      : 'Look in Threads for a goroutine that is between an `RLock` and its `RUnlock`. If there is none, some path returned without unlocking.',
    bytes: null,
    ...(outer?.location
      ? { location: outer.location, locationLabel: 'this call asks for the read lock, perhaps again' }
      : lineOf(place)),
    subject,
    deadlock: null,
    threads: [...readers, writer],
    threadClaims: placed(evidence, [first], place),
  };
}

/** `explained` are the goroutines that other findings speak of. */
export function findHeldBackReaders(evidence: Evidence, explained: Set<number>): Finding[] {
  const locks = awaitedLocks(evidence);
  const inState = (state: string): number[] =>
    [...evidence.threads.keys()].filter(
      (one) => evidence.threads[one].state === state && !explained.has(one),
    );
  // A traceback seldom has the lock's address, and then the type of the method that waits stands for it.
  const isSure = [...inState('sync.RWMutex.Lock'), ...inState('sync.RWMutex.RLock')].every((one) =>
    locks.has(one),
  );
  const keyOf = (thread: number): string | number | undefined =>
    isSure ? locks.get(thread) : receiverOf(placeOfThread(evidence, thread));
  const readers = Map.groupBy(inState('sync.RWMutex.RLock'), keyOf);
  return [...Map.groupBy(inState('sync.RWMutex.Lock'), keyOf)].flatMap(([key, [writer]]) => {
    const behind = key === undefined ? undefined : readers.get(key);
    return (behind && describe(evidence, writer, behind, isSure)) ?? [];
  });
}
