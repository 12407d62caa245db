import { pathShapes, referrersOf, shortestPaths, signForPaths } from '../../analysis/shortest-paths.ts';
import { release } from '../../models/columns.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, graphOf, readColumn, type StageContext } from './context.ts';

export function pathsStage(context: StageContext): StageResult {
  begin(context, 'Finding paths from the roots');
  const graph = graphOf(context);
  const lastResort = signForPaths(graph, readColumn(context, 'pathExceptions'));
  const shortest = shortestPaths(graph, { lastResort });
  const weakSteps = lastResort.filter((edge) => graph.edgeTarget[edge] >= 0);
  const { first, members } = referrersOf(graph);
  release(graph.firstEdge, graph.edgeTarget);
  const site = readColumn(context, 'site');
  const pathShape = pathShapes(shortest, context.trace().rows('sites'), site);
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
