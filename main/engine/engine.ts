import type { ChangeClaim, GrowthGrouping, TraceQueries } from '../../shared/contract.ts';
import type { TraceIdentity } from '../../shared/input/ingest.ts';
import type { SourceSettings } from '../../shared/source/location.ts';
import { holdInput, keyOf } from '../store/library.ts';
import { identityOf } from '../store/schema.ts';
import { TraceFile } from '../store/trace-file.ts';
import { Original } from './original.ts';
import { traceQueries } from './queries/all.ts';
import { ComparedHeaps } from './derived/compared-heaps.ts';
import { FieldNames } from './derived/field-names.ts';
import { FieldWords } from './derived/field-words.ts';
import { type Side, type TrendRow, trendRows } from './queries/compare/growth.ts';
import { Selections } from './derived/selections.ts';
import { type OwnTrace, withRedactedTrace } from './sharing/redacted-trace.ts';
import { withEmbedded } from './source/embedded-sources.ts';
import { SourceFinder } from './source/finder.ts';
import { programSource } from './source/program-source.ts';
import { findSource } from './source/shared-sources.ts';
import { sqlColumns } from './sql/views.ts';
import { TraceData } from './trace-data.ts';

/** What is here besides the queries is not for the renderer to call. */
export interface OpenTrace extends TraceQueries {
  own: OwnTrace;
  identity(): TraceIdentity;
  /** Chooses the earlier trace to compare with. */
  setBaseline(tracePath: string | null): void;
  /** Compares with several earlier heaps, earliest first. Their traces must be open elsewhere. */
  trend(tracePaths: string[], by: GrowthGrouping): { rows: TrendRow[]; claims: ChangeClaim[] };
  close(): void;
}

function openSide(tracePath: string): Side {
  const data = new TraceData(new TraceFile(tracePath, 'existing'));
  return { data, selections: new Selections(data) };
}

/** Answers queries on a stored trace, including the stages that are stored later. */
export async function openTrace(tracePath: string, sources: () => SourceSettings): Promise<OpenTrace> {
  const current = openSide(tracePath);
  const { data } = current;
  const finder = new SourceFinder();
  const original = await Original.of(data, programSource(data, sources));
  const letGo = holdInput(keyOf(data.file.path));
  let letBaselineGo = (): void => {};
  let baseline: Side | null = null;
  const contents: OwnTrace['contents'] = (withSource) => original.contents(withSource);
  const queries = traceQueries(current, {
    baseline: () => baseline,
    contents,
    variables: () => original.variables(),
    instructionAt: (module, address) => original.instructionAt(module, address),
    source: (location) =>
      findSource(location, data.rows('sharedSources'), () =>
        withEmbedded(location, data, finder.find(location, sources())),
      ),
    sqlViews: sqlColumns,
    sharePreview: (sharing) => withRedactedTrace(own, sharing, (redacted) => redacted.preview()),
    notesMarkdown: () =>
      withRedactedTrace(own, { withValues: false, withSource: false }, (redacted) =>
        redacted.notesMarkdown(),
      ),
  });
  const own: OwnTrace = { data, queries, contents, baseline: () => baseline?.data ?? null };
  return {
    ...queries,
    own,
    identity: () => identityOf(data.rows('origin')[0]),
    setBaseline(path) {
      baseline?.data.file.close();
      baseline = path === null ? null : openSide(path);
      // So that subjects which refer to the baseline mean the same to a restarted process.
      if (baseline) current.selections.compareIds(baseline.data);
      letBaselineGo();
      if (path !== null) letBaselineGo = holdInput(keyOf(path));
    },
    trend(paths, by) {
      const earlier: Side[] = [];
      try {
        for (const path of paths) earlier.push(openSide(path));
        const compared = new ComparedHeaps([...earlier, current]);
        const words = new FieldWords(data, new FieldNames(data, contents));
        return {
          rows: trendRows(compared.rows(by)),
          claims: compared.claims().map((claim) => words.claim(claim)),
        };
      } finally {
        for (const side of earlier) side.data.file.close();
      }
    },
    close() {
      original.close();
      baseline?.data.file.close();
      data.file.close();
      letGo();
      letBaselineGo();
    },
  };
}
