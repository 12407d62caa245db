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
  const byPosition = <C extends Column>(column: C, spare: Int32Array): C => {
    const reordered = gathered(column, tree.object, spare);
    release(column);
    return reordered;
  };
  const site = byPosition(readColumn(context, 'site'), tree.spare[0]);
  const size = byPosition(readColumn(context, 'size'), tree.spare[1]);
  const totalSize = readRows(context, 'siteTallies').reduce((sum, { bytes }) => sum + bytes, 0);
  const retained = retainedSizes(tree, size, totalSize, tree.spare[2]);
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
  const dominatorAt = gathered(tree.object, tree.parent, tree.parent);
  const columns = {
    dominator: scattered(dominatorAt, tree.object, objectCount, site),
    retained: scattered(retained, tree.object, objectCount, size),
    retainedGroup: scattered(groupAt, tree.object, objectCount, dominatorAt),
  };
  release(tree.object, retained, groupAt);
  return { rows: { classRetained, siteExamples, retainedGroups: groups, groupSites }, columns };
}
