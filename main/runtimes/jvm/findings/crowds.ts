// Crowds of Java threads, told by their states and the JDK's calls on their stacks.
import { plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { type Crowd, HOW_LONG, MIN_IN_ONE_CALL, type Verdict } from '../../../analysis/findings/crowd.ts';
import { framesOf, hasFrame } from '../../../analysis/findings/evidence.ts';
import { LOCK_REMEDY } from '../../../analysis/findings/held-locks.ts';
import { MAX_NAMED, threadFact } from '../../../analysis/findings/thread-places.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { awaitsTask, classOf, inCall, isOnMonitor, waitCall } from './wait-calls.ts';

const MIN_ON_MONITOR = 3;
const MIN_ON_SHARED_LOCK = 5;
const MIN_IDLE_POOLS = 30;

function onMonitor({ evidence, threads, heap }: Crowd): Verdict | null {
  if (!isOnMonitor(evidence.threads[threads[0]])) return null;
  // Idle workers pass through this state in `Object.wait`, whenever they are notified.
  const [top] = framesOf(evidence, threads[0]);
  if (threads.length < (top.category === 'runtime' ? MIN_IN_ONE_CALL : MIN_ON_MONITOR)) return null;
  const isInClass = (frame: FrameRecord): boolean => classOf(frame.function) === classOf(top.function);
  const isMember = new Set(threads);
  const locks = new Set(threads.map((thread) => evidence.threads[thread].lockWait?.lock.id ?? null));
  const doubt = locks.size === 1 && !locks.has(null) ? '' : ', nor that it is the same for all';
  const others =
    top.category === 'runtime'
      ? []
      : [...evidence.threads.keys()].filter(
          (thread) => !isMember.has(thread) && hasFrame(evidence, thread, isInClass),
        );
  return {
    kind: 'contention',
    title: 'wait at one place',
    cause: `${heap ? 'A heap' : 'The'} dump does not say who holds it${doubt}.`,
    facts:
      others.length > MAX_NAMED
        ? []
        : others.map((thread) => threadFact(evidence, thread, 'In the same class, so perhaps the holder: ')),
    claims: [{ claim: 'on-monitor', threads }],
    remedy: heap ? `\`jcmd PID Thread.print\` names the holder. ${LOCK_REMEDY}` : LOCK_REMEDY,
  };
}

function onSharedLock({ evidence, threads }: Crowd): Verdict | null {
  const call = threads.length < MIN_ON_SHARED_LOCK ? null : waitCall(evidence, threads[0], 'sharedLock');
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
    cause: `The call is ${code(call)}. Who holds it for reading was not established. ${HOW_LONG}`,
    claims: inCall(evidence, threads, call),
    facts: other < 0 ? [] : [threadFact(evidence, other, 'Waiting for a write lock, perhaps the same: ')],
    remedy: `A thread that holds the read lock can never get the write lock: release it first. ${LOCK_REMEDY}`,
  };
}

function inJavaCall({ evidence, threads }: Crowd): Verdict | null {
  if (threads.length < MIN_IN_ONE_CALL) return null;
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

/** Java numbers its pools, and one that is never shut down keeps its threads. */
function idlePools({ evidence, threads }: Crowd): Verdict | null {
  if (!awaitsTask(evidence, threads[0])) return null;
  const pools = new Set(
    threads.flatMap(
      (thread) => /^pool-(\d+)-thread-\d+$/.exec(evidence.threads[thread].label ?? '')?.[1] ?? [],
    ),
  );
  if (pools.size < MIN_IDLE_POOLS) return null;
  return {
    kind: 'leak',
    title: 'are idle in pools',
    cause: `By their names, they belong to ${plural(pools.size, 'pool')}. The dump does not say where those were made.`,
    claims: inCall(evidence, threads, 'ThreadPoolExecutor.getTask'),
    remedy: 'If an executor is made for each job, call `shutdown` when the job ends, or share one.',
  };
}

export const judgeCrowd = (crowd: Crowd): Verdict | null =>
  onMonitor(crowd) ?? onSharedLock(crowd) ?? inJavaCall(crowd) ?? idlePools(crowd);
