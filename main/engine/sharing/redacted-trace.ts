import type { Placement, SharePreview, Sharing, TraceQueries, TreeRef } from '../../../shared/contract.ts';
import type { Cell } from '../../../shared/exports/formats.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { notesAsMarkdown } from '../../../shared/notes/markdown.ts';
import type { Note } from '../../../shared/notes/notes.ts';
import type { Contents } from '../../models/contents.ts';
import type { SharedSource } from '../../models/shared-trace.ts';
import { OWN_TABLES } from '../../store/portable/contents.ts';
import { identityOf } from '../../store/schema.ts';
import { type Lineage, lineageOf, notesToSend } from '../notes/sending.ts';
import { traceQueries } from '../queries/all.ts';
import type { Side } from '../queries/compare/growth.ts';
import { Selections } from '../derived/selections.ts';
import { findSource } from '../source/shared-sources.ts';
import { SqlConsole } from '../sql/console.ts';
import { sqlColumns } from '../sql/views.ts';
import { TraceData } from '../trace-data.ts';
import { previewOf } from './preview.ts';
import { PrivateNames } from './private-names.ts';
import { sharedRows, withoutValues } from './query-rows.ts';
import { RedactedFile } from './redacted-file.ts';
import { Redactor } from './redactor.ts';
import { sourcesToSend } from './sources.ts';

/** The trace as its owner sees it. */
export interface OwnTrace {
  data: TraceData;
  queries: TraceQueries;
  /** The names of fields come from the source, unless `withSource` is false. */
  contents: (withSource?: boolean) => Contents | null;
  /** The earlier trace that it is compared with. */
  baseline(): TraceData | null;
}

function redactedSide({ file }: TraceData, redactor: Redactor): Side & { file: RedactedFile } {
  const redacted = new RedactedFile(file.path, redactor);
  const data = new TraceData(redacted);
  return { file: redacted, data, selections: new Selections(data) };
}

/** All of a trace that may leave the machine, and nothing else. Exports are written from this alone. */
export class RedactedTrace {
  readonly sharing: Sharing;
  readonly side: Side;
  readonly queries: TraceQueries;
  /** Null without values. */
  readonly contents: () => Contents | null;
  readonly names: () => PrivateNames;
  readonly notes: () => Note[];
  readonly lineage: (onProgress: ReportProgress) => Lineage;
  readonly sources: () => SharedSource[];
  /** Where the notes are, in the order of `notes`. */
  readonly placements: () => Placement[];
  private readonly own: OwnTrace;
  private readonly baseline: Side | null;

  constructor(own: OwnTrace, sharing: Sharing) {
    const earlier = own.baseline();
    const redactor = new Redactor(earlier ? [own.data, earlier] : [own.data], sharing.withValues);
    const side = redactedSide(own.data, redactor);
    const identity = identityOf(own.data.rows('origin')[0]);
    const ownNotes = lazy(() => notesToSend(identity, own.queries));
    this.own = own;
    this.sharing = sharing;
    this.side = side;
    this.baseline = earlier && redactedSide(earlier, redactor);
    this.lineage = (onProgress) => lineageOf(identity, onProgress);
    this.contents = () => (sharing.withValues ? own.contents(sharing.withSource) : null);
    this.names = lazy(() => new PrivateNames(side.data, this.baseline?.data, side.file, redactor));
    this.notes = lazy(() => {
      const placements = own.queries.place(ownNotes().map(({ anchor }) => anchor));
      return ownNotes().map((note, at) => this.names().note(note, placements[at]));
    });
    this.placements = lazy(() => this.queries.place(this.notes().map(({ anchor }) => anchor)));
    this.sources = lazy(() =>
      sourcesToSend(own, ownNotes(), sharing).map((source) => redactor.row(OWN_TABLES.sources, source)),
    );
    this.queries = traceQueries(side, {
      baseline: () => this.baseline,
      contents: this.contents,
      variables: () => null,
      instructionAt: () => null,
      source: (location) => findSource(location, this.sources(), () => ({ status: 'missing', searched: [] })),
      sqlViews: sqlColumns,
      sharePreview: () => this.preview(),
      notesMarkdown: () => this.notesMarkdown(),
    });
  }

  preview(): SharePreview {
    return previewOf(this.side.data, this.queries.info(), this.notes(), this.sources(), this.own.data);
  }

  notesMarkdown(): string {
    const placed = this.notes().map((note, at) => ({ ...note, placement: this.placements()[at] }));
    return notesAsMarkdown(this.queries.info().file, placed);
  }

  /** Whether a graph of the owner's, and the same with names that may leave, have one weight. */
  isSameGraph(own: TreeRef, shared: TreeRef): boolean {
    const totalOf = (queries: TraceQueries, tree: TreeRef): number =>
      queries.followPath({ tree, path: [] })[0].total;
    return totalOf(this.own.queries, own) === totalOf(this.queries, shared);
  }

  /** The threads that a search finds for the trace's owner, whose labels may not leave. */
  threadsMatching(text: string): number[] {
    return this.own.queries.threads({ text, offset: 0, limit: Infinity }).rows.map(({ thread }) => thread);
  }

  /** The names of a query's columns, and then its rows. `shown` are those that the user has seen it give. */
  *queryRows(query: string, shown?: Cell[][]): Generator<Cell[]> {
    const [own, redacted] = [
      new SqlConsole(this.own.data, this.own.queries, () => this.own.contents()),
      new SqlConsole(this.side.data, this.queries),
    ];
    try {
      const found = own.run(query, shown);
      yield found.columns;
      const allowed = this.sharing.withValues ? found : withoutValues(found, query);
      yield* sharedRows(allowed, this.names(), () => redacted.run(query));
    } finally {
      own.close();
      redacted.close();
    }
  }

  close(): void {
    this.side.data.file.close();
    this.baseline?.data.file.close();
  }
}

/** Lends what may leave of a trace. */
export function withRedactedTrace<T>(
  own: OwnTrace,
  sharing: Sharing,
  use: (redacted: RedactedTrace) => T,
): T {
  const redacted = new RedactedTrace(own, sharing);
  try {
    return use(redacted);
  } finally {
    redacted.close();
  }
}
