// Crowds of threads at one place. Most crowds are healthy: a pool idles, and a server has threads for each connection.
import type { Finding } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import { poolKeys, threadNoun, throwerText } from '../../../shared/text/threads.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { type Crowd, isServerFrame, MIN_IN_ONE_CALL, type Verdict, type Wait } from './crowd.ts';
import { type Evidence, hasFrame, type HeapEvidence } from './evidence.ts';
import { LOCK_REMEDY } from './held-locks.ts';
import { type RuntimeRules, threadRules } from './runtime-rules.ts';
import {
  describeThread,
  inPlace,
  lineOf,
  placed,
  placeKeys,
  stateAndPlace,
  threadFact,
  threadPlace,
} from './thread-places.ts';

/** How many threads at one place are too many. */
const LIMIT = {
  behindLock: 10,
  abandoned: 10,
  sleeping: 100,
  writing: 100,
  waiting: 200,
  pool: 1000,
};

const IO_WAIT = /^waiting (?:for I\/O|to read|to write)$/;
const TAKES_WORK = /(?:Queue|Deque)\.(?:take|poll)\w*$|\.getTask$|\.awaitWork$/;

function abandoned({ evidence, threads, waits }: Crowd): Verdict | null {
  const throwers = new Set(waits.map(({ thrower }) => thrower ?? null));
  const [thrower = null] = throwers;
  if (threads.length < LIMIT.abandoned || thrower === null) return null;
  const first = throwerText(evidence.threads[thrower]);
  return {
    kind: 'leak',
    title: 'wait for something that no running thread can provide',
    cause: `Only an exception can end these waits. ${throwers.size > 1 ? 'For the first, one' : 'One'} can come from ${first}.`,
    claims: [{ claim: 'only-exception', threads }],
    remedy:
      'Unless they are meant to wait until they are cancelled, whatever should have woken them has finished or dropped the variable. Fill it on every way out (`finally`), or cancel them.',
  };
}

function behindLock({ evidence, threads, waits, object }: Crowd): Verdict | null {
  if (threads.length < LIMIT.behindLock) return null;
  const place = inPlace(threadPlace(evidence, threads[0]));
  // Readers of a Chan queue behind one of their own, who waits for the next item.
  const isReader = (other: number): boolean =>
    inPlace(threadPlace(evidence, other)) === place ||
    hasFrame(evidence, other, ({ name }) => name === 'readChan');
  const owner = object === null ? undefined : waits[0].waitsFor.find((other) => !isReader(other));
  if (owner === undefined) return null;
  return {
    kind: 'contention',
    title: 'wait at one place',
    cause: `They need what another thread holds: ${describeThread(evidence, owner)}.`,
    claims: [{ claim: 'behind', threads, heads: [owner] }],
    facts: [threadFact(evidence, owner, 'The holder: ')],
    remedy: LOCK_REMEDY,
  };
}

/** `connections` is how many threads wait for I/O. */
function tooMany({ evidence, threads, waits, object }: Crowd, connections: number): Verdict | null {
  const { stateText, state, idle } = evidence.threads[threads[0]];
  const has = (fits: (frame: FrameRecord) => boolean): boolean => hasFrame(evidence, threads[0], fits);
  if (threads.length < LIMIT.sleeping || IO_WAIT.test(stateText)) return null;
  // A connection often has a helper or two, to write to it or to keep it alive.
  const mayServe = connections * 2 >= threads.length || has(isServerFrame);
  if (stateText === 'sleeping' && !mayServe && !idle) {
    return {
      kind: 'leak',
      title: 'are sleeping at one place',
      remedy:
        'If one is started for each request or job, stop it when that ends: keep its handle and cancel it, or let one thread do the periodic work of all. Compare two dumps to see whether their number grows.',
    };
  }
  const isPool = idle || object !== null || has(({ name }) => TAKES_WORK.test(name));
  const waitsAtAll = waits.length > 0 || state.endsWith('WAITING');
  const isWriting = has(({ name, category }) => category === 'runtime' && name === 'putMVar');
  const limit = isWriting ? LIMIT.writing : isPool || mayServe || !waitsAtAll ? LIMIT.pool : LIMIT.waiting;
  if (threads.length < limit) return null;
  return {
    kind: 'contention',
    title: waitsAtAll ? 'wait at one place' : 'are at one place',
    remedy:
      'Unless they are an idle pool or serve open connections, they are started faster than they finish: bound their number, and give the wait a timeout.',
  };
}

function describe(crowd: Crowd, verdict: Verdict): Finding {
  const { evidence, waits, object } = crowd;
  const threads = verdict.threads ?? crowd.threads;
  const [first] = threads;
  const place = threadPlace(evidence, first);
  const same = object === null ? '' : `, all for ${waits[0].lockName?.phrase ?? 'the same one'}`;
  return {
    kind: verdict.kind,
    rule: 'stuck-threads',
    title: `${plural(threads.length, threadNoun(evidence.threads[first]))} ${verdict.title}.`,
    text: `${evidence.awaitsTask(first) ? 'They wait for a task' : `They are ${stateAndPlace(evidence, first)}${same}`}. ${verdict.cause ?? ''}`.trim(),
    evidence: [threadFact(evidence, first, 'For example: '), ...(verdict.facts ?? [])],
    remedy: verdict.remedy,
    bytes: null,
    ...(evidence.awaitsTask(first) ? { location: null } : lineOf(place, !verdict.title.startsWith('are at'))),
    subject: { kind: 'thread', thread: first },
    deadlock: null,
    threads,
    threadClaims: [
      ...placed(evidence, threads, place),
      ...(object === null ? [] : [{ claim: 'one-object', threads, object } as const]),
      ...(verdict.claims ?? []),
    ],
  };
}

/** `explained` are the threads that other findings speak of. */
export function findStuckThreads(
  evidence: Evidence,
  heap: HeapEvidence | null,
  rules: RuntimeRules[],
  explained: Set<number>,
): Finding[] {
  const waitOf = new Map(
    evidence.threadWaits.flatMap((wait, row): [number, Wait][] => {
      // An idle pool of native threads waits on conditions, and counts like any threads whose wait is not known.
      if (
        evidence.threads[wait.thread].lockWait?.native &&
        wait.deadlock === null &&
        wait.waitsFor.length === 0
      )
        return [];
      const { objects, kind, queue } = evidence.waits[row];
      return [[wait.thread, { ...wait, objects, kind, queue }]];
    }),
  );
  // Deadlocks and the queues of owned locks have findings of their own.
  const candidates = [...evidence.threads.keys()].filter((thread) => {
    if (explained.has(thread) || !(heap || threadRules(rules, evidence.threads[thread]))) return false;
    const wait = waitOf.get(thread);
    return evidence.threads[thread].depth > 0 && (!wait || (wait.deadlock === null && wait.kind !== 'lock'));
  });
  const placeKey = placeKeys(evidence);
  const queues = Map.groupBy(waitOf.values(), ({ queue }) => queue ?? null);
  const longQueue = (queue: number | null): number | null =>
    (queues.get(queue)?.length ?? 0) >= MIN_IN_ONE_CALL ? queue : null;
  const poolOf = poolKeys(evidence.threads.map(({ label }) => label));
  const keyOf = (thread: number): string => {
    if (evidence.awaitsTask(thread))
      return `${placeKey(thread)} ${poolOf(evidence.threads[thread].label ?? '')}`;
    const wait = waitOf.get(thread);
    // Each lock has its own queue, and one line can make several calls.
    const awaited = wait?.waitsFor.length
      ? wait.objects[0]
      : threadRules(rules, evidence.threads[thread])?.awaitedCall?.(evidence, thread);
    return `${placeKey(thread)} ${(wait?.thrower ?? null) === null} ${awaited} ${longQueue(wait?.queue ?? null)}`;
  };
  const connections = evidence.threads.filter(({ stateText }) => IO_WAIT.test(stateText)).length;
  return [...Map.groupBy(candidates, keyOf).values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((threads) => {
      const waits = threads.flatMap((thread) => waitOf.get(thread) ?? []);
      const shared = waits.length === threads.length ? waits[0].objects.slice(0, 1) : [];
      const object = shared.find((one) => waits.every(({ objects }) => objects.includes(one))) ?? null;
      const crowd = { evidence, heap, threads, waits, object };
      const own = threadRules(rules, evidence.threads[threads[0]]);
      const verdict =
        abandoned(crowd) ??
        behindLock(crowd) ??
        own?.judgeCrowd?.(crowd) ??
        (own?.hasOwnVerdicts ? null : tooMany(crowd, connections));
      return verdict ? [describe(crowd, verdict)] : [];
    });
}
