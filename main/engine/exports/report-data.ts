// All that the web page is given of a trace.
import type { Subject, TraceQueries, TreeRef } from '../../../shared/contract.ts';
import { isDeadArea } from '../../../shared/contract/memory.ts';
import { unpackBoxes } from '../../../shared/flame/packed-boxes.ts';
import { isComparison } from '../../../shared/flame/graph-title.ts';
import { markKeys, noteKeys } from '../../../shared/notes/marks.ts';
import { type Illustration, type Report, type ReportGraph } from '../../../shared/exports/report.ts';
import { excerptOf, type SourceLocation } from '../../../shared/source/location.ts';
import { claimText } from '../../../shared/text/change-claims.ts';
import { exampleOf } from './example.ts';
import { chosenTree, headingOf, treesOf, wholeSlice } from './graph.ts';
import type { ExportJob } from './job.ts';
import { reportChart } from './report-chart.ts';

/** Boxes can be zoomed into, so some that are too narrow at first are wanted too. */
const MIN_SHARE = 2e-4;
const MAX_ROWS = 300;

function illustration(
  queries: TraceQueries,
  subject: Subject | null,
  location: SourceLocation | null,
): Illustration {
  const object = exampleOf(queries, subject);
  return {
    path: object === null ? [] : queries.path({ object, fold: true }),
    isDead: object !== null && isDeadArea(queries.describe({ kind: 'object', object }).area),
    excerpt: location && excerptOf(location, queries.source(location)),
  };
}

function reportGraph(queries: TraceQueries, tree: TreeRef, marked: Set<string>): ReportGraph {
  const slice = wholeSlice(queries, tree, { minShare: MIN_SHARE, lastRow: MAX_ROWS });
  const noted = unpackBoxes(slice).filter((box) => markKeys(box).some((key) => marked.has(key)));
  return {
    ...headingOf(queries, tree),
    changes: tree.kind === 'sample-changes' ? queries.profileFindings(tree).claims.map(claimText) : [],
    colouring: isComparison(tree) ? 'change' : tree.kind === 'retained' ? 'kind' : 'module',
    items: slice.items,
    cells: Array.from(slice.cells),
    noted: noted.map(({ node }) => node),
  };
}

function treesFor(job: ExportJob): TreeRef[] {
  const all = treesOf(job.redacted.queries);
  if (!job.order.tree) return all;
  const chosen = chosenTree(job);
  return [chosen, ...all.filter(({ kind }) => job.order.withOtherGraphs && kind !== chosen.kind)];
}

export function reportOf(job: ExportJob): Report {
  const { queries, sharing, notes, placements } = job.redacted;
  const placed = notes().map((note, at) => ({ note: { ...note, view: null }, placement: placements()[at] }));
  const marked = new Set(placed.flatMap(({ note, placement }) => noteKeys(note.anchor, placement)));
  return {
    info: queries.info(),
    withValues: sharing.withValues,
    crashMessage: queries.crash()?.message ?? null,
    findings: queries.findings().map((finding) => ({
      finding,
      deadlock: finding.deadlock === null ? null : queries.deadlock(finding.deadlock),
      ...illustration(queries, finding.subject, finding.location),
    })),
    quietSamples: queries.quietSamples(),
    notes: placed.map((one) => ({
      ...one,
      ...illustration(queries, one.placement.subject, one.placement.location),
    })),
    chart: reportChart(queries),
    graphs: treesFor(job).map((tree) => reportGraph(queries, tree, marked)),
  };
}
