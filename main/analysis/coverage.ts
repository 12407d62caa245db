// What the findings of a trace cover, and what they do not. Its words quote nothing of the user's.
import type { Coverage, NotExamined, TraceInfo } from '../../shared/contract.ts';
import { formatBytes, plural } from '../../shared/text/format.ts';
import type { ThreadRecord } from '../models/stacks.ts';
import { isInNativeCode, isOnMonitor } from './unknown-waits.ts';

type Contents = Pick<TraceInfo, 'hasHeap' | 'hasSamples' | 'hasTimeline' | 'unreachable'> & {
  threads: ThreadRecord[];
  /** False if the heap has holes. */
  isComplete: boolean;
};

function lockGaps({ threads, hasHeap, isComplete }: Contents): string[] {
  if (threads.length === 0)
    return ['This file does not say who holds a lock, so no deadlock can be seen in it.'];
  const reasons: string[] = [];
  if (threads.some(({ kind }) => kind === 'java')) {
    const blocked = threads.filter(isOnMonitor).length;
    const count = blocked > 0 ? ` ${plural(blocked, 'thread is', 'threads are')} waiting for a monitor.` : '';
    reasons.push(
      hasHeap
        ? `A heap dump does not say who holds a monitor (\`synchronized\`). \`jcmd PID Thread.print\` does.${count} Read locks, conditions, latches and futures were not followed either.`
        : 'Only monitors were followed, and not `java.util.concurrent` locks, conditions or calls to other processes.',
    );
  }
  const native = threads.filter((thread) => isInNativeCode(thread) && !thread.idle);
  // A Haskell thread in a foreign call has a native one under it too, so no count is given.
  if (native.length > 0)
    reasons.push('Native mutexes are not read, so a thread in native code may be deadlocked on one.');
  if (!isComplete && threads.some(({ kind }) => kind === 'haskell'))
    reasons.push('Part of the heap is missing, so only cycles of known lock holders were looked for.');
  return reasons;
}

function unreachableGap({ unreachable, threads }: Contents): string[] {
  if (!unreachable || unreachable.objects === 0) return [];
  const stackless = threads.filter(({ kind, end }) => kind === 'java' && end === 'not-recorded').length;
  const caveat =
    stackless > 0
      ? ` Not all of that need be garbage: it includes whatever only the calls of ${plural(stackless, 'virtual thread')} hold, whose stacks the dump lacks.`
      : '';
  return [
    `No root reaches ${formatBytes(unreachable.bytes)} in ${plural(unreachable.objects, 'object')}, so that was left out.${caveat}`,
  ];
}

export function coverageOf(contents: Contents): Coverage {
  const { threads, hasHeap, hasSamples, hasTimeline } = contents;
  const has = (wanted: ThreadRecord['kind']): boolean => threads.some(({ kind }) => kind === wanted);
  const isProcess = has('native') && !has('java');
  const noHeap = isProcess
    ? 'Memory from `malloc` is not read, so a leak would not be seen.'
    : 'This file has no objects, so what holds the memory is not known.';
  const gaps: Record<NotExamined['subject'], string[]> = {
    locks: lockGaps(contents),
    heap: hasHeap ? [] : [noHeap],
    'native-memory': hasHeap
      ? ['Memory outside the runtime’s heap, such as what C code takes with `malloc`, is not read.']
      : [],
    unreachable: unreachableGap(contents),
    samples: hasSamples ? ['Samples are added up and shown, but no rule judges them.'] : [],
  };
  return {
    examined: [
      hasHeap && 'the live heap',
      has('haskell') && hasHeap && 'the waits of Haskell threads',
      has('java') && (hasHeap ? 'the exclusive `java.util.concurrent` locks' : 'the monitors'),
      hasTimeline && 'the timeline',
    ].filter((part) => part !== false),
    notExamined: Object.entries(gaps).flatMap(([subject, reasons]) =>
      reasons.length > 0 ? [{ subject: subject as NotExamined['subject'], reason: reasons.join(' ') }] : [],
    ),
  };
}
