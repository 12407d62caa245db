// A heap dump names the owner of a `ReentrantLock` but not of a monitor, so a cycle through both can only be guessed.
import type { Finding } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { type Evidence, framesOf, hasFrame } from '../../../analysis/findings/evidence.ts';
import {
  describeThread,
  inPlace,
  lineOf,
  nameOf,
  placed,
  placeKeys,
  subjectPhrase,
  threadFact,
  threadPlace,
} from '../../../analysis/findings/thread-places.ts';
import type { ThreadWait } from '../../../models/results.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { classOf, isOnMonitor } from './wait-calls.ts';

const MAX_OTHERS_LISTED = 3;

function describe(
  evidence: Evidence,
  holder: number,
  wait: ThreadWait,
  others: number[],
  queue: number[],
): Finding {
  const [held, place] = [threadPlace(evidence, holder), threadPlace(evidence, wait.thread)];
  const owner = code(classOf(held?.frame.name ?? null));
  const suspect = nameOf(evidence, wait.thread);
  const sentences = [
    `${describeThread(evidence, holder)}, and holds ${wait.lockName?.phrase ?? 'a lock'}, for which ${suspect} waits${inPlace(place)}.`,
    `A heap dump does not say who holds a monitor. That ${suspect} does is a guess: it is inside ${owner}, where every thread waits for that lock or for a monitor.`,
  ];
  if (others.length > 0)
    sentences.push(`${plural(others.length, 'more thread waits', 'more threads wait')} for a monitor there.`);
  const crowds = [...Map.groupBy(others, placeKeys(evidence)).values()].slice(0, MAX_OTHERS_LISTED);
  return {
    kind: 'contention',
    rule: 'stuck-threads',
    title: `${subjectPhrase(evidence, [holder, wait.thread])} may be deadlocked.`,
    text: sentences.join(' '),
    evidence: [
      threadFact(evidence, holder),
      threadFact(evidence, wait.thread),
      ...crowds.map(([first, ...rest]) =>
        threadFact(evidence, first, '', rest.length > 0 ? `, like ${plural(rest.length, 'other')}` : ''),
      ),
    ],
    remedy:
      '`jcmd PID Thread.print -l` names the holders of monitors. If it shows a cycle, take the monitor and the lock in one fixed order, or use only one of them.',
    bytes: null,
    ...lineOf(place),
    subject: { kind: 'thread', thread: wait.thread },
    deadlock: null,
    threads: [holder, ...queue, ...others],
    threadClaims: [
      { claim: 'behind', threads: queue, heads: [holder] },
      { claim: 'on-monitor', threads: [holder, ...others] },
      ...placed(evidence, [holder], held),
      ...placed(evidence, [wait.thread], place),
    ],
  };
}

export function findMonitorCycles(evidence: Evidence): Finding[] {
  const { threads, threadWaits, waits } = evidence;
  const behindMonitors = threadWaits.filter(
    ({ waitsFor }, row) => waits[row].kind === 'lock' && waitsFor.some((one) => isOnMonitor(threads[one])),
  );
  const lockOf = new Map(threadWaits.map(({ thread }, row) => [thread, waits[row].objects[0]]));
  const topOf = (thread: number): FrameRecord | undefined => [...framesOf(evidence, thread)][0];
  return [...Map.groupBy(behindMonitors, ({ waitsFor }) => waitsFor[0])].flatMap(([holder, all]) => {
    const top = topOf(holder);
    if (!top || top.category === 'runtime') return [];
    const isOfClass = (frame: FrameRecord | undefined): boolean =>
      classOf(frame?.function ?? null) === classOf(top.function);
    const inside = [...threads.keys()].filter((thread) => hasFrame(evidence, thread, isOfClass));
    const blocked = inside.filter((thread) => isOnMonitor(threads[thread]) && isOfClass(topOf(thread)));
    const suspects = all.filter(({ thread }) => hasFrame(evidence, thread, isOfClass));
    // Any other thread in that class is as likely to hold the monitor, and may yet leave it.
    if (suspects.length === 0 || blocked.length + suspects.length < inside.length) return [];
    if (new Set(suspects.map(({ thread }) => lockOf.get(thread))).size > 1) return [];
    // One that came by the holder's own method is only queuing to do the same.
    const elsewhere = suspects.filter(
      ({ thread }) => !hasFrame(evidence, thread, (own) => own.function === top.function),
    );
    if (elsewhere.length === 0) return [];
    const others = blocked.filter((thread) => thread !== holder);
    return [
      describe(
        evidence,
        holder,
        elsewhere[0],
        others,
        all.map(({ thread }) => thread),
      ),
    ];
  });
}
