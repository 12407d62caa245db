import type { Finding, FindingRule, ThreadClaim } from '../../../shared/contract.ts';
import type { StoredTimeline } from '../../models/timeline.ts';
import { findCrash } from './crash.ts';
import { isProbablySent } from './crash-causes.ts';
import { withHandledFaults } from './crash-handlers.ts';
import { findRecoveredPanics } from './crash-recovered.ts';
import { findDeadlocks } from './deadlocks.ts';
import { findDeepStacks } from './deep-stacks.ts';
import type { Evidence, HeapEvidence } from './evidence.ts';
import { withHeapFindings } from './heap/heap-findings.ts';
import { findHeldLocks } from './held-locks.ts';
import type { RuntimeRules } from './runtime-rules.ts';
import { findStuckThreads } from './stuck-threads.ts';
import { findSteadyGrowth } from './timeline-growth.ts';
import { findPauses } from './timeline-pauses.ts';
import { findUnownedLocks } from './unowned-locks.ts';

/** A program that has stopped comes before one that is large. Within a rank, more bytes come first. */
const RANKS: Partial<Record<FindingRule, number>> = {
  crash: 0,
  'heap-damage': 0.5,
  deadlock: 1,
  'failed-task': 1.5,
  'stuck-threads': 3,
};
const MEMORY_RANK = 2;
/** A signal is sent to a program that hangs, so the hang is the news. */
const SENT_SIGNAL_RANK = 4;
const MAX_OF_A_RULE = 8;

/** It is a deadlock in effect, or may be one, though no cycle of owners proves it. */
function isStandstill({ threadClaims }: Finding): boolean {
  const has = (claim: ThreadClaim['claim']): boolean =>
    threadClaims?.some((one) => one.claim === claim) ?? false;
  return (
    (has('on-monitor') && (has('behind') || has('all-inside'))) ||
    !!threadClaims?.some((one) => one.claim === 'whole-pool' && one.awaitsOwnQueue)
  );
}

function ranked({ crashes }: Evidence, findings: Finding[]): Finding[] {
  const sortOf = (finding: Finding): FindingRule => (isStandstill(finding) ? 'deadlock' : finding.rule);
  const ranks = crashes.some(isProbablySent) ? { ...RANKS, crash: SENT_SIGNAL_RANK } : RANKS;
  const rank = (finding: Finding): number => ranks[sortOf(finding)] ?? MEMORY_RANK;
  const sorted = findings.toSorted((a, b) => rank(a) - rank(b) || (b.bytes ?? 0) - (a.bytes ?? 0));
  const bySort = Map.groupBy(sorted, sortOf);
  return sorted.flatMap((finding) => {
    const same = bySort.get(sortOf(finding)) ?? [];
    const kept = same.slice(0, MAX_OF_A_RULE);
    if (!kept.includes(finding)) return [];
    const omitted = same.length - kept.length;
    return omitted > 0 && finding === kept.at(-1) ? { ...finding, omitted } : finding;
  });
}

/** What stands out, most important first. `heap` is null for an input without one. `saved` came with the input. */
export function findAll(
  evidence: Evidence,
  heap: HeapEvidence | null,
  rules: RuntimeRules[],
  saved: Finding[] = [],
  timeline: StoredTimeline | null = null,
): Finding[] {
  const stalls = rules.flatMap(
    ({ threads }) => (heap ? threads?.findStalls?.(heap) : threads?.findStallsWithoutHeap?.(evidence)) ?? [],
  );
  const unowned = findUnownedLocks(evidence);
  const explained = new Set([...stalls, ...unowned].flatMap(({ threads }) => threads ?? []));
  const onThreads = [
    ...findCrash(evidence),
    ...findRecoveredPanics(evidence),
    ...findDeadlocks(evidence, rules),
    ...stalls,
    ...findHeldLocks(evidence, rules).filter(
      ({ threads }) => !threads?.every((thread) => explained.has(thread)),
    ),
    ...unowned,
    ...findDeepStacks(evidence, heap, rules),
  ].map((finding) => withHandledFaults(evidence, finding));
  const overTime = timeline ? [...findSteadyGrowth(timeline), ...findPauses(timeline)] : [];
  if (!heap) {
    const told = new Set(onThreads.flatMap(({ threads }) => threads ?? []));
    return ranked(evidence, [...onThreads, ...findStuckThreads(evidence, null, rules, told), ...overTime]);
  }
  return ranked(evidence, [
    ...withHeapFindings(
      heap,
      rules,
      [...onThreads, ...findStuckThreads(heap, heap, rules, explained)],
      saved,
    ),
    ...overTime,
  ]);
}
