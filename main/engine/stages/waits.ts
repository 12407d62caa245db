import type { LockName } from '../../../shared/contract.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { analyseWaits } from '../../analysis/deadlocks.ts';
import { threadRules } from '../../analysis/findings/runtime-rules.ts';
import { type LockSurroundings, nameLock } from '../../analysis/lock-names.ts';
import { analyseLockWaits } from '../../analysis/lock-waits.ts';
import type { Throwing } from '../../analysis/wakeable.ts';
import { ROOT } from '../../models/heap.ts';
import { findReferrers } from '../../models/referrers.ts';
import type { ThreadWait } from '../../models/results.ts';
import type { WaitRecord } from '../../models/waits.ts';
import { RUNTIME_RULES } from '../../runtimes/runtimes.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { referenceBetween } from '../derived/edges.ts';
import type { TraceData } from '../trace-data.ts';
import { begin, dataOf, graphOf, type AnalysisContext } from './context.ts';

/** Naming needs the referrers of the whole heap, which a few idle workers are not worth. */
const MIN_NAMED_CROWD = 10;
const MAX_NAMED_LOCKS = 1000;

function throwingIn(data: TraceData): Throwing {
  const threads = data.rows('threads');
  const canThrow = threads.some((thread) => threadRules(RUNTIME_RULES, thread)?.canBeThrownTo);
  return {
    holdsIds: (object) => canThrow && !['runtime', 'thread'].includes(data.siteOf(object).category),
    timers: [...data.column('threadObject')].filter(
      (object, thread) => canThrow && object !== ROOT && threads[thread].idle,
    ),
  };
}

function withLockNames(
  rows: ThreadWait[],
  waits: WaitRecord[],
  around: () => LockSurroundings,
): ThreadWait[] {
  const isVariable = (row: number): boolean =>
    waits[row].objects.length > 0 && !['thunk', 'delivery'].includes(waits[row].kind);
  const queues = Map.groupBy([...waits.keys()].filter(isVariable), (row) => waits[row].objects[0]);
  const matters = (row: number): boolean => rows[row].deadlock !== null || rows[row].waitsFor.length > 0;
  const names = new Map<number, LockName | null>(
    [...queues]
      .filter(([, queue]) => queue.length >= MIN_NAMED_CROWD || queue.some(matters))
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MAX_NAMED_LOCKS)
      .map(([lock, [first]]) => [lock, nameLock(around(), waits[first])]),
  );
  return rows.map((wait, row) => ({ ...wait, lockName: names.get(waits[row].objects[0]) ?? undefined }));
}

function heapWaits(context: AnalysisContext, data: TraceData): ThreadWait[] {
  const waits = data.rows('waits');
  if (waits.length === 0) return [];
  begin(context, 'Looking for deadlocks');
  const graph = graphOf(context);
  // Those of paths differ where there are exceptions.
  const hasReferrers = 'referrer' in context.handedOn.columns && data.column('pathExceptions').length === 0;
  const referrers = lazy(() => {
    if (hasReferrers) return data.referrers();
    const found = findReferrers(graph);
    for (const column of [found.first, found.members, found.sole]) context.arena.own(column);
    return found;
  });
  const { isComplete } = data.rows('heap')[0];
  const rows = analyseWaits(
    graph,
    data.column('threadObject'),
    waits,
    isComplete,
    throwingIn(data),
    referrers,
    hasReferrers,
  );
  return withLockNames(rows, waits, () => ({
    referrers: referrers(),
    siteOf: (object) => data.siteOf(object),
    edgeText: (from, to) => referenceBetween(data, from, to).edge,
    threadId: (object) => data.rows('threads')[data.column('threadObject').indexOf(object)]?.id,
  }));
}

export function waitsStage(context: AnalysisContext): StageResult {
  const data = dataOf(context);
  const inHeap = heapWaits(context, data);
  const deadlocks = inHeap.reduce((count, { deadlock }) => Math.max(count, (deadlock ?? -1) + 1), 0);
  return { rows: { threadWaits: [...inHeap, ...analyseLockWaits(data.rows('threads'), deadlocks)] } };
}
