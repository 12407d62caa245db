import { analyseLockWaits, analyseWaits } from '../../analysis/deadlocks.ts';
import { release } from '../../models/columns.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, graphOf, type StageContext } from './context.ts';

export function waitsStage(context: StageContext): StageResult {
  const trace = context.trace();
  const waits = trace.rows('waits');
  if (waits.length === 0) return { rows: analyseLockWaits(trace.rows('threads')) };
  begin(context, 'Looking for deadlocks');
  const graph = graphOf(trace);
  const threadWaits = analyseWaits(
    graph,
    trace.column('threadObject'),
    waits,
    trace.rows('heap')[0].isComplete,
  );
  release(graph.firstEdge, graph.edgeTarget);
  return { rows: { threadWaits } };
}
