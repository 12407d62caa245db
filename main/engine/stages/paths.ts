import { pathShapes, shortestPaths, signForPaths } from '../../analysis/shortest-paths.ts';
import { release } from '../../models/columns.ts';
import { countWays, findReferrers } from '../../models/referrers.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, graphOf, readColumn, readRows, type AnalysisContext } from './context.ts';

export function pathsStage(context: AnalysisContext): StageResult {
  begin(context, 'Finding paths from the roots');
  const [graph, exceptions] = [graphOf(context), readColumn(context, 'pathExceptions')];
  if (exceptions.length > 0) graph.edgeTarget = context.arena.own(graph.edgeTarget.slice());
  const lastResort = signForPaths(graph, exceptions);
  const ways = countWays(graph);
  const shortest = shortestPaths(graph, { lastResort, ways: ways.slice() });
  const weakSteps = lastResort.filter((edge) => graph.edgeTarget[edge] >= 0);
  const site = readColumn(context, 'site');
  const pathShape = pathShapes(shortest, readRows(context, 'sites'), site);
  release(site);
  const { first, members } = findReferrers(graph, shortest.parent, ways);
  release(graph.firstEdge, graph.edgeTarget, ways);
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
