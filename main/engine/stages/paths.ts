import { pathShapes, referrersOf, shortestPaths, signForPaths } from '../../analysis/shortest-paths.ts';
import { release, spending } from '../../models/columns.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, graphOf, type StageContext } from './context.ts';

export function pathsStage(context: StageContext): StageResult {
  begin(context, 'Finding paths from the roots');
  const trace = context.trace();
  const graph = graphOf(trace);
  const lastResort = signForPaths(graph, trace.column('pathExceptions'));
  const shortest = shortestPaths(graph, { lastResort });
  const weakSteps = lastResort.filter((edge) => graph.edgeTarget[edge] >= 0);
  const { first, members } = referrersOf(graph);
  release(graph.firstEdge, graph.edgeTarget);
  const pathShape = spending(trace.column('site'), (site) => pathShapes(shortest, trace.rows('sites'), site));
  release(shortest.order);
  return {
    columns: {
      pathParent: shortest.parent,
      pathDistance: shortest.distance,
      pathShape,
      weakSteps,
      firstReferrer: first,
      referrer: members,
    },
  };
}
