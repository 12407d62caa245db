import { nameRetainers } from '../../analysis/retainer-names.ts';
import { MERGED_SET, retainerSets } from '../../analysis/retainer-sets.ts';
import { tallySets } from '../../analysis/census.ts';
import { release, spending } from '../../models/columns.ts';
import { redactedSite } from '../../models/privacy.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { TraceData } from '../trace-data.ts';
import { begin, graphOf, type StageContext } from './context.ts';

export function setsStage(context: StageContext): StageResult {
  begin(context, 'Finding retainer sets');
  const trace = context.trace();
  const graph = graphOf(trace);
  const sites = trace.rows('sites').map(redactedSite);
  const [site, privateLabels] = [trace.column('site'), trace.column('privateLabels')];
  const stored = new TraceData(trace);
  const { retainerOf, retainers } = spending(trace.column('pathParent'), (pathParent) =>
    nameRetainers({ ...graph, sites, site, pathParent, privateLabels, stored }),
  );
  const { setOf, members } = retainerSets(graph, retainerOf);
  release(retainerOf, graph.firstEdge, graph.edgeTarget);
  const [size, retained] = [trace.column('size'), trace.column('retained')];
  const setSites = tallySets(sites, setOf, site, size, retained);
  release(site, size, retained);
  const sets = members.map((indexes, set) => ({ retainers: indexes, merged: set === MERGED_SET }));
  return { rows: { retainers, retainerSets: sets, setSites }, columns: { retainerSet: setOf } };
}
