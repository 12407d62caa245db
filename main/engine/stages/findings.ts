import { lazy } from '../../../shared/lazy.ts';
import type { Evidence, HeapEvidence } from '../../analysis/findings/evidence.ts';
import { findAll } from '../../analysis/findings/findings.ts';
import type { StageResult } from '../../store/trace-file.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { isNamedLabel } from '../../models/heap.ts';
import { isPrivateLabel, sharedSite } from '../../models/privacy.ts';
import { edgeBetween } from '../queries/edges.ts';
import { TraceData } from '../trace-data.ts';
import { joinBands } from './band-findings.ts';
import { begin, type StageContext } from './context.ts';

/** A private label of this shape is more likely a field than a key. Exports take it out of findings all the same. */
const FIELD_NAME = /^[#$_]*[a-z][a-z_$]*\d{0,2}$/i;

function heapEvidence(evidence: Evidence, data: TraceData, snapshot: Snapshot): HeapEvidence {
  return {
    ...evidence,
    totalBytes: data.rows('retainedGroups')[0].total,
    traits: data.rows('heap')[0].traits,
    sites: data.rows('sites').map(sharedSite),
    tallies: data.rows('siteTallies'),
    examples: data.rows('siteExamples'),
    classRetained: data.rows('classRetained'),
    groups: data.rows('retainedGroups'),
    groupSites: data.rows('groupSites'),
    threadObject: data.column('threadObject'),
    site: () => data.column('site'),
    size: () => data.column('size'),
    address: () => data.column('address'),
    retained: () => data.column('retained'),
    dominator: () => data.column('dominator'),
    retainedGroup: () => data.column('retainedGroup'),
    pathParent: () => data.column('pathParent'),
    referrers: () => data.referrers(),
    contents: lazy(() => snapshot.contents?.(data) ?? null),
    referenceName(from, to) {
      const label = data.cell('edgeLabel', edgeBetween(data, from, to));
      if (!isNamedLabel(label)) return null;
      const name = data.labelText(label);
      return FIELD_NAME.test(name) || !isPrivateLabel(label, data.column('privateLabels')) ? name : null;
    },
  };
}

export function findingsStage(context: StageContext): StageResult {
  begin(context, 'Looking for what stands out');
  const { snapshot } = context.input;
  const data = new TraceData(context.trace());
  const evidence: Evidence = {
    threads: data.rows('threads'),
    frames: data.rows('frames'),
    stacks: data.stacks(),
    crashes: data.rows('crashes'),
    waits: data.rows('waits'),
    threadWaits: data.rows('threadWaits'),
  };
  const found = findAll(
    evidence,
    snapshot.readHeap ? heapEvidence(evidence, data, snapshot) : null,
    snapshot.shared?.findings(),
    data.rows('timeline').length > 0 ? data : null,
  );
  const { findings, warnings } = joinBands(data, found);
  data.releaseColumns();
  return { rows: { findings }, warnings };
}
