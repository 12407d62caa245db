// Pools that run nothing, because all their threads wait for the results of other tasks.
import type { Finding } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { fact, type HeapEvidence } from '../../../analysis/findings/evidence.ts';
import {
  inPlace,
  lineOf,
  placed,
  placeKeys,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import { allAwait, poolsOf, queuedTasks } from './pools.ts';
import { waitCall } from './wait-calls.ts';

/** Fewer are often caught so in a healthy program, unless what they await is in their own queue. */
const MIN_THREADS = 3;
export const STARVED_REMEDY =
  'Do not wait in a pool for work that needs the same pool: run the subtask directly, chain it with `thenCompose`, or give it a pool of its own. Give other waits a timeout.';

function describe(evidence: HeapEvidence, pool: number, threads: number[], isOwn: boolean): Finding {
  const [first] = threads;
  const isOne = threads.length === 1;
  const place = threadPlace(evidence, first);
  const placeKey = placeKeys(evidence);
  const call = waitCall(evidence, first, 'result');
  const alike = threads.filter(
    (thread) => placeKey(thread) === placeKey(first) && waitCall(evidence, thread, 'result') === call,
  );
  const subject = isOne
    ? 'The only thread of a pool waits for a task that is'
    : `All ${plural(threads.length, 'thread')} of a pool wait for tasks that are`;
  const who = isOne ? 'It waits' : alike.length === threads.length ? 'They wait' : 'The first waits';
  const cause = isOwn
    ? 'The pool has no thread free to run what is awaited.'
    : 'Tasks are queued for the pool meanwhile. The dump does not show how long this has lasted.';
  return {
    kind: 'contention',
    rule: 'stuck-threads',
    title: isOwn
      ? `${subject} still in its own queue.`
      : `All ${plural(threads.length, 'thread')} of a pool wait for the results of futures.`,
    text: `${who} on ${code(call ?? '')}${inPlace(place)}. ${cause}`,
    evidence: [
      threadFact(evidence, first, isOne ? '' : 'For example: '),
      fact('The pool', null, { kind: 'object', object: pool }),
    ],
    remedy: STARVED_REMEDY,
    bytes: null,
    ...lineOf(place),
    subject: { kind: 'thread', thread: first },
    deadlock: null,
    threads,
    threadClaims: [
      { claim: 'whole-pool', threads, pool, awaitsOwnQueue: isOwn },
      ...placed(evidence, alike, place),
    ],
  };
}

export function findStarvedPools(evidence: HeapEvidence): Finding[] {
  const awaitsResult = (thread: number): boolean => waitCall(evidence, thread, 'result') !== null;
  if (![...evidence.threads.keys()].some(awaitsResult)) return [];
  return [...poolsOf(evidence)].flatMap(([pool, threads]) => {
    const tasks = threads.every(awaitsResult) ? queuedTasks(evidence, pool) : [];
    if (tasks.length === 0) return [];
    const isOwn = allAwait(evidence, threads, tasks);
    return isOwn || threads.length >= MIN_THREADS ? [describe(evidence, pool, threads, isOwn)] : [];
  });
}
