// Java. Its heap dumps and thread dumps are formats of their own, so it has rules and no reader.
import type { Finding } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import type { HeapEvidence } from '../../analysis/findings/evidence.ts';
import type { ThreadCoverage } from '../../analysis/findings/runtime-rules.ts';
import type { ThreadRecord } from '../../models/stacks.ts';
import type { Runtime } from '../runtime.ts';
import { judgeCrowd } from './findings/crowds.ts';
import { findMonitorCycles } from './findings/monitor-cycles.ts';
import { findMonitorStandstills } from './findings/monitor-standstills.ts';
import { findPoolsAwaitingResults, findPoolsInSockets } from './findings/occupied-pools.ts';
import { SOFT_CACHE } from './findings/soft-cache.ts';
import { searchForThreadStarts } from './findings/source-search.ts';
import { findStarvedPools } from './findings/starved-pools.ts';
import { awaitsTask, isOnMonitor, unownedWait, waitCall } from './findings/wait-calls.ts';
import { JVM_FRAMES } from './profile-frames.ts';

/** By the names of HotSpot, ART and Dalvik. */
const UNTIMED_JAVA_WAIT = /^(?:blocked|monitor|wait|waiting|vmwait|unknown)$/i;

/** Android has other names for these. */
const HOTSPOT_WAIT = /^(?:BLOCKED|WAITING|TIMED_WAITING)$/;

const UNLISTED =
  'The program uses virtual threads. This dump leaves out those that wait, and the locks that they hold, so they may be stuck or deadlocked unseen. `jcmd PID Thread.dump_to_file FILE` lists them. ';

function textCoverage(threads: ThreadRecord[]): ThreadCoverage {
  const has = (state: RegExp): boolean => threads.some((thread) => state.test(thread.state));
  // Some thread always runs, if only to write the dump.
  if (has(/^UNKNOWN$/) && !has(/^RUNNABLE$/))
    return {
      examined: null,
      locks: 'This dump does not say who holds a lock, so no deadlock can be seen in it.',
    };
  const unheld = threads.filter(({ lockWait }) => lockWait?.holder === null).length;
  const count =
    unheld > 0
      ? `${plural(unheld, 'thread waits', 'threads wait')} for a lock whose holder the dump does not name, and may be deadlocked. `
      : '';
  const unlisted = threads.some(({ servesUnlisted }) => servesUnlisted) ? UNLISTED : '';
  return {
    examined: unheld > 0 || unlisted ? null : 'the waits for monitors and exclusive locks',
    locks: `${unlisted}${count}Nothing says who holds a read lock, or who is to end a wait on a condition, latch, semaphore or future.`,
  };
}

function coverage(threads: ThreadRecord[], heap: object | null): ThreadCoverage {
  if (!heap && threads.some(({ state }) => HOTSPOT_WAIT.test(state) || state === 'UNKNOWN'))
    return textCoverage(threads);
  const blocked = threads.filter(isOnMonitor).length;
  const count = blocked > 0 ? ` ${plural(blocked, 'thread is', 'threads are')} waiting for a monitor.` : '';
  const stackless = threads.filter(({ end }) => end === 'not-recorded').length;
  return {
    examined: heap ? 'the exclusive `java.util.concurrent` locks' : 'the monitors',
    locks: heap
      ? `A heap dump does not say who holds a monitor (\`synchronized\`). \`jcmd PID Thread.print\` does.${count} Conditions and latches were not followed either, nor read locks and futures beyond a thread or pool that waits for itself.`
      : 'Only monitors were followed, and not `java.util.concurrent` locks, conditions or calls to other processes.',
    unreachable:
      stackless > 0
        ? `Not all of that need be garbage: it includes whatever only the calls of ${plural(stackless, 'virtual thread')} hold, whose stacks the dump lacks.`
        : null,
  };
}

function findStalls(evidence: HeapEvidence): Finding[] {
  const found = [
    ...findMonitorCycles(evidence),
    ...findStarvedPools(evidence),
    ...findPoolsInSockets(evidence),
  ];
  return [
    ...found,
    ...findMonitorStandstills(evidence, new Set(found.flatMap(({ threads }) => threads ?? []))),
  ];
}

export const JVM: Runtime = {
  name: 'Java',
  rules: {
    frames: JVM_FRAMES,
    threads: {
      kind: 'java',
      coverage,
      mayWaitUnseen: ({ state }) => UNTIMED_JAVA_WAIT.test(state),
      awaitsTask,
      awaitedCall: (evidence, thread) =>
        waitCall(evidence, thread, 'result') ?? waitCall(evidence, thread, 'permit'),
      judgeCrowd,
      findStalls,
      findStallsWithoutHeap: (evidence) => [
        ...findPoolsAwaitingResults(evidence),
        ...findPoolsInSockets(evidence),
      ],
      unownedWait,
    },
    causes: [SOFT_CACHE],
    searchSource: searchForThreadStarts,
  },
};
