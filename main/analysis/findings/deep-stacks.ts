import type { Finding } from '../../../shared/contract.ts';
import { formatBytes, formatCount, plural } from '../../../shared/text/format.ts';
import { placedName, threadName } from '../../../shared/text/threads.ts';
import { NO_STACK } from '../../models/stacks.ts';
import { type Evidence, fact, type HeapEvidence } from './evidence.ts';
import { type RuntimeRules, threadRules } from './runtime-rules.ts';
import { inFrame } from './thread-places.ts';

const MIN_DEPTH = 10_000;
const MAX_EXAMINED = 20;

/** The frame that occurs most, preferring the program's own to the runtime's between them. */
function commonestFrame({ stacks, frames }: Evidence, stack: number): { frame: number; count: number } {
  const counts = new Float64Array(frames.length);
  for (let entry = stack; entry !== NO_STACK; entry = stacks.parent[entry])
    counts[stacks.frame[entry]] += stacks.repeat[entry];
  const weight = (frame: number): number =>
    counts[frame] * (frames[frame].location ? 4 : frames[frame].category === 'runtime' ? 1 : 2);
  const frame = counts.reduce((best, _, other) => (weight(other) > weight(best) ? other : best), 0);
  return { frame, count: counts[frame] };
}

export function findDeepStacks(
  evidence: Evidence,
  heap: HeapEvidence | null,
  rules: RuntimeRules[],
): Finding[] {
  const { threads, frames } = evidence;
  const candidates = [...threads.keys()].filter((thread) => threads[thread].depth >= MIN_DEPTH);
  const scope =
    candidates.length > MAX_EXAMINED
      ? ` ${formatCount(candidates.length)} threads have ${formatCount(MIN_DEPTH)} frames or more, and only the ${MAX_EXAMINED} deepest were examined.`
      : '';
  const deep = candidates
    .sort((a, b) => threads[b].depth - threads[a].depth)
    .slice(0, MAX_EXAMINED)
    .map((thread) => ({ thread, ...commonestFrame(evidence, threads[thread].stack) }));
  return [...Map.groupBy(deep, ({ frame }) => frame).values()].map(
    ([{ thread, frame, count }, ...others]): Finding => {
      const record = threads[thread];
      const object = heap?.threadObject[thread];
      const bytes = heap && object ? heap.retainedBy(object) : null;
      const subject = { kind: 'thread', thread } as const;
      const alike =
        others.length > 0
          ? ` ${plural(others.length, 'other thread has', 'other threads have')} the same recursion.`
          : '';
      return {
        kind: 'stack',
        rule: 'deep-stack',
        title: `${threadName(record)} is ${formatCount(record.depth)} frames deep.`,
        text: `${formatCount(count)} of them are${inFrame(frames[frame])}.${bytes ? ` The stack and what it holds take ${formatBytes(bytes)}.` : ''}${alike}${scope}`,
        evidence: [
          fact(`The frame that repeats: ${placedName(frames[frame])}`, frames[frame], {
            kind: 'frame',
            frame,
          }),
          fact(threadName(record), null, subject),
        ],
        remedy:
          threadRules(rules, record)?.recursionRemedy ??
          'Check that the recursion ends, and turn it into a loop if its depth depends on the input.',
        bytes,
        location: frames[frame].location,
        locationLabel: 'the frame that repeats',
        subject,
        deadlock: null,
        threads: [thread, ...others.map((other) => other.thread)],
        threadClaims: [{ claim: 'deep', thread, depth: record.depth, frame, count }],
      };
    },
  );
}
