// Pools in which no thread is free, told by the threads' names and stacks alone.
import type { Finding } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { ownPoolLabel } from '../../../../shared/text/threads.ts';
import { HOW_LONG, isServerFrame, MIN_IN_ONE_CALL } from '../../../analysis/findings/crowd.ts';
import { type Evidence, framesOf, hasFrame } from '../../../analysis/findings/evidence.ts';
import {
  inFrame,
  inPlace,
  lineOf,
  placeKeys,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { isLibrary } from '../library-names.ts';
import { STARVED_REMEDY } from './starved-pools.ts';
import { waitCall } from './wait-calls.ts';

const MIN_IN_SOCKETS = 8;
const READ =
  /^(?:sun\.nio\.ch\.(?:NioSocketImpl\.read|SocketChannelImpl\.(?:read|blockingRead))|java\.net\.SocketInputStream\.read)$/;
const CONNECT = /^(?:java\.net\.Socket|sun\.nio\.ch\.SocketChannelImpl)\.connect$/;
const ACCEPT = /^(?:java\.net\.ServerSocket|sun\.nio\.ch\.ServerSocketChannelImpl)\.accept$/;
/** Libraries that read only from connections that they made. */
const CLIENT =
  /^(?:sun\.net\.www|com\.sun\.(?:jndi|mail)|okhttp3|org\.apache\.(?:http\.impl\.(?:client|execchain)|hc\.client5)|org\.(?:postgresql|mariadb)|com\.(?:mysql|mongodb|microsoft\.sqlserver|ibm\.db2)|oracle\.(?:jdbc|net)|redis\.clients)\./;

const calls =
  (pattern: RegExp) =>
  (frame: FrameRecord): boolean =>
    pattern.test(frame.function ?? '');
const isProgram = (frame: FrameRecord): boolean =>
  frame.category !== 'runtime' &&
  frame.location !== null &&
  !isLibrary(frame.function ?? '') &&
  !calls(CLIENT)(frame);

/** Numbered threads of one name. `Thread-7` is what a thread is called that has no pool. */
function namedPools({ threads }: Evidence): number[][] {
  const java = [...threads.keys()].filter((thread) => threads[thread].kind === 'java');
  return [...Map.groupBy(java, (thread) => ownPoolLabel(threads[thread].label ?? ''))]
    .filter(([name]) => name.endsWith('#') && name !== 'Thread-#')
    .map(([, members]) => members);
}

function common(
  evidence: Evidence,
  threads: number[],
): Omit<Finding, 'title' | 'text' | 'remedy' | 'location'> {
  return {
    kind: 'contention',
    rule: 'stuck-threads',
    evidence: [threadFact(evidence, threads[0], threads.length > 1 ? 'For example: ' : '')],
    bytes: null,
    subject: { kind: 'thread', thread: threads[0] },
    deadlock: null,
    threads,
  };
}

/**
 * The program's line at which a thread waits for another service. A server's thread that waits for its client's
 * next request reads a socket too, so a bare read counts only in a request, or if the program `accepts` nothing.
 */
function outgoingCall(
  evidence: Evidence,
  thread: number,
  accepts: boolean,
): { line: FrameRecord; isConnect: boolean } | null {
  if (evidence.threads[thread].lockWait) return null;
  const frames = [...framesOf(evidence, thread)];
  const own = frames.findIndex(isProgram);
  if (own < 0) return null;
  const inner = frames.slice(0, own);
  const isConnect = inner.some(calls(CONNECT));
  const isOutgoing =
    inner.some(calls(CLIENT)) || (!inner.some(isServerFrame) && (!accepts || frames.some(isServerFrame)));
  return isConnect || (isOutgoing && inner.some(calls(READ))) ? { line: frames[own], isConnect } : null;
}

export function findPoolsInSockets(evidence: Evidence): Finding[] {
  const pools = namedPools(evidence).filter((threads) => threads.length >= MIN_IN_SOCKETS);
  if (pools.length === 0) return [];
  const accepts = evidence.threads.some(
    (_, thread) =>
      hasFrame(evidence, thread, calls(ACCEPT)) &&
      hasFrame(evidence, thread, ({ category }) => category !== 'runtime'),
  );
  return pools.flatMap((threads): Finding[] => {
    const first = outgoingCall(evidence, threads[0], accepts);
    if (!first) return [];
    const all = threads.map((thread) => outgoingCall(evidence, thread, accepts));
    if (!all.every((call) => call && inFrame(call.line) === inFrame(first.line))) return [];
    const doings = new Set(all.map((call) => (call?.isConnect ? 'connecting' : 'reading from a socket')));
    return [
      {
        ...common(evidence, threads),
        title: `All ${plural(threads.length, 'thread')} of a pool wait on the network at one place, perhaps for a service that is slow or down.`,
        text: `By their names they are one pool, and none is idle: each is ${[...doings].join(' or ')}${inFrame(first.line)}. ${HOW_LONG}`,
        remedy:
          'Unless they are meant to wait there, as in long polling, check the service that this line calls, and give the call a connect and a read timeout. Dump again to see whether they move.',
        location: first.line.location,
        locationLabel: 'waits here',
      },
    ];
  });
}

/** A pool's queue is not in a thread dump, so a crowd that waits for results elsewhere is the only other sign. */
export function findPoolsAwaitingResults(evidence: Evidence): Finding[] {
  const waiting = new Set(
    evidence.threads.keys().filter((thread) => waitCall(evidence, thread, 'result') !== null),
  );
  const placeKey = placeKeys(evidence);
  const byPlace = Map.groupBy(waiting, placeKey);
  return namedPools(evidence).flatMap((threads): Finding[] => {
    const isStuckWorker = (thread: number): boolean =>
      waiting.has(thread) && hasFrame(evidence, thread, calls(/\.ThreadPoolExecutor\.runWorker$/));
    if (!threads.every(isStuckWorker)) return [];
    const places = new Set(threads.map(placeKey));
    const others = places
      .values()
      .reduce((count, key) => count - (byPlace.get(key)?.length ?? 0), waiting.size);
    if (others < Math.max(MIN_IN_ONE_CALL, threads.length)) return [];
    const place = threadPlace(evidence, threads[0]);
    const subject =
      threads.length === 1
        ? 'The only thread of a pool waits'
        : `${threads.length === 2 ? 'Both threads' : `All ${plural(threads.length, 'thread')}`} of a pool wait`;
    return [
      {
        ...common(evidence, threads),
        title: `${subject} for futures, so the pool may be waiting for itself.`,
        text: `${threads.length === 1 ? 'It' : 'The first'} waits on ${code(waitCall(evidence, threads[0], 'result') ?? '')}${inPlace(place)}. If the awaited tasks are in this pool’s own queue, which the dump does not show, no thread is free to run them. ${plural(others, 'other thread')} wait for futures too, perhaps this pool’s.`,
        remedy: STARVED_REMEDY,
        ...lineOf(place),
      },
    ];
  });
}
