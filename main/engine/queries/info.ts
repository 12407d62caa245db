import type { TraceInfo } from '../../../shared/contract.ts';
import { coverageOf } from '../../analysis/coverage.ts';
import type { ThreadRecord } from '../../models/stacks.ts';
import { RUNTIME_RULES } from '../../runtimes/runtimes.ts';
import { processMemory } from '../derived/process-memory.ts';
import type { TraceData } from '../trace-data.ts';

function heapTotals(data: TraceData): TraceInfo['heap'] {
  const sites = data.rows('sites');
  if (sites.length === 0) return null;
  const totals = { objects: 0, bytes: 0, bytesWithSource: 0 };
  data.rows('siteTallies').forEach(({ count, bytes }, site) => {
    if (sites[site].area) return;
    if (sites[site].counted) totals.objects += count;
    if (sites[site].location) totals.bytesWithSource += bytes;
    totals.bytes += bytes;
  });
  return totals;
}

function outsideTotals(data: TraceData): TraceInfo['outside'] {
  const [sites, totals] = [data.rows('sites'), {} as TraceInfo['outside']];
  data.rows('siteTallies').forEach(({ count, bytes }, site) => {
    const { area } = sites[site];
    if (!area) return;
    const own = (totals[area] ??= { objects: 0, bytes: 0 });
    own.objects += count;
    own.bytes += bytes;
  });
  return totals;
}

/** Where one of the runtime's states stands for several things, each goes by its own words. */
function statesOf(threads: ThreadRecord[]): TraceInfo['states'] {
  return [...Map.groupBy(threads, ({ state }) => state)]
    .flatMap(([state, same]) => {
      const meanings = [...Map.groupBy(same, ({ stateText }) => stateText)];
      return meanings.map(([stateText, own]) => ({
        kind: own[0].kind,
        state: meanings.length > 1 ? stateText : state,
        stateText,
        count: own.length,
      }));
    })
    .sort((a, b) => b.count - a.count);
}

export function traceInfo(data: TraceData): TraceInfo {
  const [{ request, format, facts, shared, hasHeap, hasTimeline, takesLog }] = data.rows('origin');
  const threads = data.rows('threads');
  const hasSamples = data.rows('profiles').length > 0;
  // An interpreter's threads are native ones too, but have objects in its heap.
  const isNative =
    threads.length > 0 &&
    threads.every(({ kind }) => kind === 'native') &&
    !data.rows('sites').some(({ category }) => category === 'thread');
  const { unreachable = null, isComplete = true, memory = null } = data.rows('heap').at(0) ?? {};
  return {
    file: request.file,
    format,
    facts: shared ? ['Shared trace', ...facts] : facts,
    shared: shared && { withValues: shared.withValues, withSource: shared.withSource },
    hasHeap,
    hasTimeline,
    takesLog,
    hasWaits: hasHeap || threads.some(({ lockWait }) => lockWait),
    hasSamples,
    // Later stages add to these two, so they are read afresh.
    // Paths can be stored first, but their queries need dominators too.
    stages: data.file.stages().filter((stage, _, all) => stage !== 'paths' || all.includes('dominators')),
    // A shared trace brings the warnings of stages that are run again.
    warnings: Array.from(
      Map.groupBy(data.file.rows('warnings'), ({ message }) => message).values(),
      ([{ remedy, ...warning }]) => (remedy ? { ...warning, remedy } : warning),
    ),
    threadCount: threads.length,
    states: statesOf(threads),
    heap: heapTotals(data),
    outside: outsideTotals(data),
    memory: memory?.parts.length ? processMemory(memory, isComplete) : null,
    isNative,
    ...(data.rows('heap').at(0)?.traits.linesAreSampled && { linesAreSampled: true }),
    isHeapPartial: !isComplete,
    unreachable,
    ...coverageOf(
      { format, threads, hasHeap, hasSamples, hasTimeline, unreachable, isComplete, isNative, memory },
      RUNTIME_RULES,
    ),
  };
}
