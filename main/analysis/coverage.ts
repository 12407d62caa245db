// What the findings of a trace cover, and what they do not. Its words quote nothing of the user's.
import type { Coverage, NotExamined, TraceInfo } from '../../shared/contract.ts';
import { formatBytes, plural } from '../../shared/text/format.ts';
import { asRead } from '../../shared/text/memory.ts';
import type { MemoryAccount } from '../models/memory.ts';
import type { ThreadRecord } from '../models/stacks.ts';
import { type RuntimeRules, type ThreadCoverage, threadRules } from './findings/runtime-rules.ts';
import { nativeCoverage } from './native-coverage.ts';

type Contents = Pick<
  TraceInfo,
  'format' | 'hasHeap' | 'hasSamples' | 'hasTimeline' | 'unreachable' | 'isNative'
> & {
  memory: MemoryAccount | null;
  threads: ThreadRecord[];
  /** False if the heap has holes. */
  isComplete: boolean;
};

const PARTIAL = 'A part of it could not be read, so the largest holder may be missing from the findings.';

const NO_REPORT =
  'A recording has only the waits that ended. A deadlock shows only if it has thread dumps and the JVM reports one in the last, which misses virtual threads and read locks. `jfr print --events ThreadDump FILE | stillframe summary -` examines that dump.';

function lockGaps({ format, threads }: Contents, runtimes: ThreadCoverage[]): string[] {
  if (threads.length === 0 && format === 'jfr') return [NO_REPORT];
  if (threads.length === 0)
    return ['This file does not say who holds a lock, so no deadlock can be seen in it.'];
  return runtimes.flatMap(({ locks }) => locks ?? []);
}

function unreachableGap({ unreachable, memory }: Contents, runtimes: ThreadCoverage[]): string[] {
  // malloc's unreachable blocks are examined.
  if (memory || !unreachable || unreachable.bytes === 0) return [];
  return [
    `No root reaches ${formatBytes(unreachable.bytes)} in ${plural(unreachable.objects, 'object')}, so that was left out.`,
    ...runtimes.flatMap((runtime) => runtime.unreachable ?? []),
  ];
}

export function coverageOf(contents: Contents, rules: RuntimeRules[]): Coverage {
  const { threads, hasHeap, hasSamples, hasTimeline, isComplete, isNative, memory } = contents;
  const runtimes = [...Map.groupBy(threads, ({ kind }) => kind).values()].flatMap(
    (same) => threadRules(rules, same[0])?.coverage(same, hasHeap ? { isComplete } : null) ?? [],
  );
  runtimes.push(nativeCoverage(threads));
  const noHeap = isNative
    ? 'This file does not have the memory from `malloc`, so a leak would not be seen.'
    : 'This file has no objects, so what holds the memory is not known.';
  const ofProcess = memory?.gaps ?? [
    'Memory outside the runtime’s heap, such as what C code takes with `malloc`, is not in this file.',
  ];
  const hasBlocks = memory?.parts.some(({ kind }) => kind === 'malloc-used');
  const gaps: Record<NotExamined['subject'], string[]> = {
    locks: lockGaps(contents, runtimes),
    heap: hasHeap ? [...(isComplete ? [] : [PARTIAL]), ...((isNative && memory?.gaps) || [])] : [noHeap],
    'native-memory': hasHeap && !isNative ? ofProcess : [],
    unreachable: unreachableGap(contents, runtimes),
    samples: hasSamples
      ? [
          'A profile does not count calls. Libraries, locks, the collector and idleness are known only by the names of functions and files.',
        ]
      : [],
  };
  return {
    examined: [
      hasHeap && !isNative && (isComplete ? 'the live heap' : 'what could be read of the heap'),
      hasBlocks === true && asRead('glibc’s `malloc`', isNative && !isComplete),
      ...runtimes.flatMap(({ examined }) => examined ?? []),
      hasTimeline && 'the timeline',
    ].filter((part) => part !== false),
    notExamined: Object.entries(gaps).flatMap(([subject, reasons]) =>
      reasons.length > 0 ? [{ subject: subject as NotExamined['subject'], reason: reasons.join(' ') }] : [],
    ),
  };
}
