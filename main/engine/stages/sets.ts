import { nameRetainers } from '../../analysis/retainer-names.ts';
import { MERGED_SET, retainerSets } from '../../analysis/retainer-sets.ts';
import { tallySets } from '../../analysis/census.ts';
import { release } from '../../models/columns.ts';
import { redactedSite } from '../../models/privacy.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { begin, dataOf, graphOf, readColumn, type AnalysisContext } from './context.ts';

export function setsStage(context: AnalysisContext): StageResult {
  begin(context, 'Finding retainer sets');
  const stored = dataOf(context);
  const graph = graphOf(context);
  const sites = stored.rows('sites').map(redactedSite);
  const [site, privateLabels] = [readColumn(context, 'site'), readColumn(context, 'privateLabels')];
  const pathParent = readColumn(context, 'pathParent');
  const { retainerOf, retainers } = nameRetainers({
    ...graph,
    sites,
    site,
    pathParent,
    privateLabels,
    stored,
  });
  release(pathParent);
  const { setOf, members } = retainerSets(graph, retainerOf);
  release(retainerOf, graph.firstEdge, graph.edgeTarget);
  const [size, retained] = [readColumn(context, 'size'), readColumn(context, 'retained')];
  const setSites = tallySets(sites, setOf, site, size, retained);
  const sets = members.map((indexes, set) => ({ retainers: indexes, merged: set === MERGED_SET }));
  return { rows: { retainers, retainerSets: sets, setSites }, columns: { retainerSet: setOf } };
}
