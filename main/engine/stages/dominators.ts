import { classify, GROUPINGS, largestOfSites, retainedByClass } from '../../analysis/census.ts';
import { dominatorTree, retainedSizes } from '../../analysis/dominators.ts';
import { retainedTree } from '../../analysis/retained-tree.ts';
import { type Column, gathered, release, scattered } from '../../models/columns.ts';
import { ROOT, targetOf } from '../../models/heap.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { requireRoomFor } from '../room.ts';
import { begin, graphOf, readColumn, readRows, type AnalysisContext } from './context.ts';

export function dominatorsStage(context: AnalysisContext): StageResult {
  begin(context, 'Finding dominators');
  const graph = graphOf(context);
  const objectCount = graph.firstEdge.length - 1;
  requireRoomFor({ objects: objectCount, references: graph.edgeTarget.length });
  const isRoot = new Uint8Array(objectCount);
  for (const root of graph.edgeTarget.subarray(0, graph.firstEdge[ROOT + 1])) isRoot[targetOf(root)] = 1;
  const tree = dominatorTree(graph);
  release(graph.firstEdge, graph.edgeTarget);

  begin(context, 'Adding up retained sizes');
  const sites = readRows(context, 'sites');
  // Each reordering frees its source at once, so that only one column at a time is held twice.
  const byPosition = <C extends Column>(column: C): C => {
    const reordered = gathered(column, tree.object);
    release(column);
    return reordered;
  };
  const byObject = <C extends Column>(column: C): C => {
    const reordered = scattered(column, tree.object, objectCount);
    release(column);
    return reordered;
  };
  const site = byPosition(readColumn(context, 'site'));
  const size = byPosition(readColumn(context, 'size'));
  const retained = retainedSizes(
    tree,
    size,
    readRows(context, 'siteTallies').reduce((sum, { bytes }) => sum + bytes, 0),
  );
  const classRetained = GROUPINGS.flatMap((by) =>
    Array.from(retainedByClass(classify(sites, by), tree, site, retained), (bytes, key) => ({
      by,
      key,
      retained: bytes,
    })),
  );
  const siteExamples = Array.from(largestOfSites(sites.length, site, retained), (at) => ({
    example: tree.object[at],
    exampleRetained: retained[at],
  }));
  const { groups, groupSites, groupAt } = retainedTree({ ...tree, site, size, retained }, sites, isRoot);
  release(site, size, tree.end);
  const dominatorAt = gathered(tree.object, tree.parent);
  release(tree.parent);
  const columns = {
    dominator: byObject(dominatorAt),
    retained: byObject(retained),
    retainedGroup: byObject(groupAt),
  };
  release(tree.object);
  return { rows: { classRetained, siteExamples, retainedGroups: groups, groupSites }, columns };
}
