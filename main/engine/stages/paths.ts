import { pathShapes, referrersOf, shortestPaths, signForPaths } from '../../analysis/shortest-paths.ts';
import { release } from '../../models/columns.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, graphOf, readColumn, readRows, type AnalysisContext } from './context.ts';

export function pathsStage(context: AnalysisContext): StageResult {
  begin(context, 'Finding paths from the roots');
  const [graph, exceptions] = [graphOf(context), readColumn(context, 'pathExceptions')];
  if (exceptions.length > 0) graph.edgeTarget = context.arena.own(graph.edgeTarget.slice());
  const lastResort = signForPaths(graph, exceptions);
  const shortest = shortestPaths(graph, { lastResort });
  const weakSteps = lastResort.filter((edge) => graph.edgeTarget[edge] >= 0);
  const { first, members } = referrersOf(graph);
  release(graph.firstEdge, graph.edgeTarget);
  const site = readColumn(context, 'site');
  const pathShape = pathShapes(shortest, readRows(context, 'sites'), site);
  release(site, shortest.order);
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
