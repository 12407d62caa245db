// Crowds of threads at one place. Most crowds are healthy: a pool idles, and a server has threads for each connection.
import type { Finding, ThreadClaim } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import { code } from '../../../shared/text/names.ts';
import { poolKeys, throwerText } from '../../../shared/text/threads.ts';
import { membersOf } from '../../models/columns.ts';
import type { ThreadWait } from '../../models/results.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import type { WaitRecord } from '../../models/waits.ts';
import { isOnMonitor } from '../unknown-waits.ts';
import { type HeapEvidence, siteOf } from './evidence.ts';
import { LOCK_REMEDY } from './held-locks.ts';
import { queuedRequests } from './queued-requests.ts';
import {
  describeThread,
  inPlace,
  lineOf,
  MAX_NAMED,
  placed,
  placeKeys,
  threadPlace,
  threadFact,
} from './thread-places.ts';
import { awaitsTask, classOf, framesOf, inCall, hasFrame, waitCall } from './wait-calls.ts';

/** How many threads at one place are too many. */
const LIMIT = {
  monitor: 3,
  sharedLock: 5,
  queued: 5,
  behindLock: 10,
  call: 10,
  abandoned: 10,
  sleeping: 100,
  idlePools: 30,
  writing: 100,
  waiting: 200,
  pool: 1000,
};

const IO_WAIT = /^waiting (?:for I\/O|to read|to write)$/;
const SERVER_MODULE =
  /^(?:Network\.|Snap\.|org\.apache\.(?:tomcat|catalina)|org\.eclipse\.jetty|io\.undertow|sun\.net\.httpserver)/;
const TAKES_WORK = /(?:Queue|Deque)\.(?:take|poll)\w*$|\.getTask$|\.awaitWork$/;
const SEMAPHORE_MODULE = /^Control\.Concurrent\.QSemN?$/;
const HOW_LONG = 'One dump does not show how long they have waited.';

type Wait = ThreadWait & Pick<WaitRecord, 'objects' | 'kind' | 'queue'>;

interface Crowd {
  evidence: HeapEvidence;
  threads: number[];
  /** Of those that have one. */
  waits: Wait[];
  /** What all of them wait for. */
  object: number | null;
}

/** What a kind of crowd adds to the words that all have. */
interface Verdict extends Pick<Finding, 'kind' | 'remedy'> {
  /** Completes "200 threads …". */
  title: string;
  /** If it holds for only some of the crowd. */
  threads?: number[];
  cause?: string;
  claims?: ThreadClaim[];
  facts?: Finding['evidence'];
}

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

function onMonitor({ evidence, threads }: Crowd): Verdict | null {
  if (!isOnMonitor(evidence.threads[threads[0]])) return null;
  // Idle workers pass through this state in `Object.wait`, whenever they are notified.
  const [top] = framesOf(evidence, threads[0]);
  if (threads.length < (top.category === 'runtime' ? LIMIT.behindLock : LIMIT.monitor)) return null;
  const isInClass = (frame: FrameRecord): boolean => classOf(frame.function) === classOf(top.function);
  const isMember = new Set(threads);
  const others =
    top.category === 'runtime'
      ? []
      : [...evidence.threads.keys()].filter(
          (thread) => !isMember.has(thread) && hasFrame(evidence, thread, isInClass),
        );
  return {
    kind: 'contention',
    title: 'wait at one place',
    cause: 'A heap dump does not say who holds it, nor that it is the same for all.',
    facts:
      others.length > MAX_NAMED
        ? []
        : others.map((thread) => threadFact(evidence, thread, 'In the same class, so perhaps the holder: ')),
    claims: [{ claim: 'on-monitor', threads }],
    remedy: `\`jcmd PID Thread.print\` names the holder. ${LOCK_REMEDY}`,
  };
}

function onSharedLock({ evidence, threads }: Crowd): Verdict | null {
  const call = threads.length < LIMIT.sharedLock ? null : waitCall(evidence, threads[0], 'sharedLock');
  if (call === null) return null;
  const isMember = new Set(threads);
  // Readers queue behind a writer that waits.
  const other = evidence.threads.findIndex(
    (_, thread) =>
      !isMember.has(thread) &&
      /write/i.test(waitCall(evidence, thread, 'sharedLock')?.replace('ReentrantReadWriteLock', '') ?? ''),
  );
  return {
    kind: 'contention',
    title: 'wait at one place for a read-write lock',
    cause: `The call is ${code(call)}. The dump was not searched for who holds it for reading. ${HOW_LONG}`,
    claims: inCall(evidence, threads, call),
    facts: other < 0 ? [] : [threadFact(evidence, other, 'Waiting for a write lock, perhaps the same: ')],
    remedy: `A thread that holds the read lock can never get the write lock: release it first. ${LOCK_REMEDY}`,
  };
}

function inJavaCall({ evidence, threads }: Crowd): Verdict | null {
  if (threads.length < LIMIT.call) return null;
  const [result, permit] = [
    waitCall(evidence, threads[0], 'result'),
    waitCall(evidence, threads[0], 'permit'),
  ];
  const call = result ?? permit;
  if (call === null) return null;
  return {
    kind: 'contention',
    title: `wait at one place for ${result ? 'the result of a future' : 'a semaphore'}`,
    cause: `The call is ${code(call)}, with no timeout. ${HOW_LONG}`,
    claims: inCall(evidence, threads, call),
    remedy: result
      ? 'Look at the threads that should complete these futures, and give the wait a timeout.'
      : 'Unless this is how they wait for work, release each permit in a `finally` block, so that no exception loses one. If none is lost, the work that holds them is too slow for the load.',
  };
}

function onQSem({ evidence, threads, waits }: Crowd): Verdict | null {
  const queue = waits[0]?.queue ?? null;
  if (threads.length < LIMIT.call || queue === null) return null;
  if (waits.length < threads.length || waits.some((wait) => wait.queue !== queue)) return null;
  const referrers = membersOf(evidence.referrers(), waits[0].objects[0]);
  if (!referrers.some((from) => SEMAPHORE_MODULE.test(siteOf(evidence, from).module ?? ''))) return null;
  // Where a field's selector was inlined around the wait, its frame has the field's name.
  const caller = [...framesOf(evidence, threads[0])].find(({ category }) => category !== 'runtime');
  const name = caller?.isDeclaration ? `The semaphore is probably ${code(caller.name)}. ` : '';
  return {
    kind: 'contention',
    title: 'wait for one semaphore',
    cause: `${name}A semaphore does not record who has its units. ${HOW_LONG}`,
    claims: [{ claim: 'one-queue', threads, queue }],
    remedy:
      'Unless this is how they wait for work, pair each wait with its signal by `bracket_`, so that no exception loses a unit. If none is lost, the work that holds them is too slow for the load.',
  };
}

function awaitingAnswers({ evidence, threads, object }: Crowd): Verdict | null {
  if (threads.length < LIMIT.queued || object !== null) return null;
  const isMember = new Set(threads);
  // The request that is being served has left the queue.
  const queued = queuedRequests(evidence, (thread) => isMember.has(thread));
  if (queued.length < LIMIT.queued) return null;
  const all = [...queued, ...queuedRequests(evidence, (thread) => !isMember.has(thread))];
  const alone = [...Map.groupBy(all, ({ thread }) => evidence.threads[thread].stack).values()].filter(
    ({ length }) => length === 1,
  );
  const members = queued.map(({ thread }) => thread);
  return {
    kind: 'contention',
    threads: members,
    title: 'each wait for a variable that is in a queue',
    cause: `Each variable is part of an item of a list or channel, as in a request that no worker has taken yet. ${HOW_LONG}`,
    claims: [{ claim: 'queued-request', threads: members, records: queued.map(({ record }) => record) }],
    facts:
      alone.length > MAX_NAMED
        ? []
        : alone.map(([{ thread }]) =>
            threadFact(evidence, thread, 'In such a wait with a stack of its own, so perhaps the worker: '),
          ),
    remedy:
      'See in Threads what the thread that takes these items is doing. If it waits for an answer from its own queue, none will be served: let it do that work directly. If it has ended, `link` it to its parent.',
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

/** Subscribers to a channel wait for a variable of their own too, so they do not count. */
function requestsOnOneVariable({ evidence, threads, waits, object }: Crowd): Verdict | null {
  const isServer = ({ module }: FrameRecord): boolean => SERVER_MODULE.test(module ?? '');
  const isAlike = ({ objects }: Wait): boolean => objects.every((one) => waits[0].objects.includes(one));
  if (threads.length < LIMIT.queued || object === null || !waits.every(isAlike)) return null;
  if (
    !hasFrame(evidence, threads[0], isServer) ||
    hasFrame(evidence, threads[0], ({ name }) => name === 'readChan')
  )
    return null;
  return {
    kind: 'contention',
    title: 'of a server wait for the same variable',
    cause: HOW_LONG,
    remedy:
      'Unless these requests are meant to wait, as long polls are: if the variable is part of a pool or a lock, give back what was taken with `bracket`, so that no exception loses it.',
  };
}

/** Java numbers its pools, and one that is never shut down keeps its threads. */
function idlePools({ evidence, threads }: Crowd): Verdict | null {
  if (!awaitsTask(evidence, threads[0])) return null;
  const pools = new Set(
    threads.flatMap(
      (thread) => /^pool-(\d+)-thread-\d+$/.exec(evidence.threads[thread].label ?? '')?.[1] ?? [],
    ),
  );
  if (pools.size < LIMIT.idlePools) return null;
  return {
    kind: 'leak',
    title: 'are idle in pools',
    cause: `By their names, they belong to ${plural(pools.size, 'pool')}. The dump does not say where those were made.`,
    claims: inCall(evidence, threads, 'ThreadPoolExecutor.getTask'),
    remedy: 'If an executor is made for each job, call `shutdown` when the job ends, or share one.',
  };
}

/** `connections` is how many threads wait for I/O. */
function tooMany({ evidence, threads, waits, object }: Crowd, connections: number): Verdict | null {
  const { stateText, state, idle } = evidence.threads[threads[0]];
  const has = (fits: (frame: FrameRecord) => boolean): boolean => hasFrame(evidence, threads[0], fits);
  if (threads.length < LIMIT.sleeping || IO_WAIT.test(stateText)) return null;
  // A connection often has a helper or two, to write to it or to keep it alive.
  const mayServe = connections * 2 >= threads.length || has(({ module }) => SERVER_MODULE.test(module ?? ''));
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
      'Unless they are an idle pool or serve open connections, threads are started faster than they finish: bound their number, and give the wait a timeout.',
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
    title: `${plural(threads.length, 'thread')} ${verdict.title}.`,
    text: `${awaitsTask(evidence, first) ? 'They wait for a task' : `They are ${evidence.threads[first].stateText}${inPlace(place)}${same}`}. ${verdict.cause ?? ''}`.trim(),
    evidence: [threadFact(evidence, first, 'For example: '), ...(verdict.facts ?? [])],
    remedy: verdict.remedy,
    bytes: null,
    ...(awaitsTask(evidence, first)
      ? { location: null }
      : lineOf(place, !verdict.title.startsWith('are at'))),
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
export function findStuckThreads(evidence: HeapEvidence, explained: Set<number>): Finding[] {
  const waitOf = new Map(
    evidence.threadWaits.map((wait, row): [number, Wait] => {
      const { objects, kind, queue } = evidence.waits[row];
      return [wait.thread, { ...wait, objects, kind, queue }];
    }),
  );
  // Deadlocks and the queues of owned locks have findings of their own.
  const candidates = [...evidence.threads.keys()].filter((thread) => {
    if (explained.has(thread)) return false;
    const wait = waitOf.get(thread);
    return evidence.threads[thread].depth > 0 && (!wait || (wait.deadlock === null && wait.kind !== 'lock'));
  });
  const placeKey = placeKeys(evidence);
  const queues = Map.groupBy(waitOf.values(), ({ queue }) => queue ?? null);
  const longQueue = (queue: number | null): number | null =>
    (queues.get(queue)?.length ?? 0) >= LIMIT.call ? queue : null;
  const poolOf = poolKeys(evidence.threads.map(({ label }) => label));
  const keyOf = (thread: number): string => {
    if (awaitsTask(evidence, thread))
      return `${placeKey(thread)} ${poolOf(evidence.threads[thread].label ?? '')}`;
    const wait = waitOf.get(thread);
    // Each lock has its own queue, and one line can make several calls.
    const awaited = wait?.waitsFor.length
      ? wait.objects[0]
      : (waitCall(evidence, thread, 'result') ?? waitCall(evidence, thread, 'permit'));
    return `${placeKey(thread)} ${(wait?.thrower ?? null) === null} ${awaited} ${longQueue(wait?.queue ?? null)}`;
  };
  const connections = evidence.threads.filter(({ stateText }) => IO_WAIT.test(stateText)).length;
  return [...Map.groupBy(candidates, keyOf).values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((threads) => {
      const waits = threads.flatMap((thread) => waitOf.get(thread) ?? []);
      const shared = waits.length === threads.length ? waits[0].objects.slice(0, 1) : [];
      const object = shared.find((one) => waits.every(({ objects }) => objects.includes(one))) ?? null;
      const crowd = { evidence, threads, waits, object };
      const verdict =
        abandoned(crowd) ??
        onMonitor(crowd) ??
        behindLock(crowd) ??
        onSharedLock(crowd) ??
        inJavaCall(crowd) ??
        onQSem(crowd) ??
        awaitingAnswers(crowd) ??
        requestsOnOneVariable(crowd) ??
        idlePools(crowd) ??
        tooMany(crowd, connections);
      return verdict ? [describe(crowd, verdict)] : [];
    });
}
