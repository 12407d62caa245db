import type { Placement, SharePreview, Sharing, TraceQueries } from '../../../shared/contract.ts';
import type { ReportProgress } from '../../../shared/ingest.ts';
import { lazy } from '../../../shared/lazy.ts';
import type { Note } from '../../../shared/notes.ts';
import { sourceKey } from '../../../shared/source.ts';
import type { Contents } from '../../models/contents.ts';
import type { SharedSource } from '../../models/shared-trace.ts';
import { identityOf } from '../../store/schema.ts';
import { type Lineage, lineageOf, notesToSend } from '../notes/sending.ts';
import { traceQueries } from '../queries/all.ts';
import type { Side } from '../queries/growth.ts';
import { Selections } from '../queries/selection.ts';
import { findSource } from '../source/shared-sources.ts';
import { TraceData } from '../trace-data.ts';
import { PrivateNames } from './private-names.ts';
import { RedactedFile } from './redacted-file.ts';
import { excerptsAround, wholeFiles } from './sources.ts';

const MAX_LABELS_SHOWN = 200;

/** The trace as its owner sees it. */
export interface OwnTrace {
  data: TraceData;
  queries: TraceQueries;
  contents(): Contents | null;
  /** The earlier trace that it is compared with. A table of changes has names from both. */
  baseline(): TraceData | null;
}

/** All of a trace that may leave the machine, and nothing else. Exports are written from this alone. */
export class Outgoing {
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

  constructor(own: OwnTrace, sharing: Sharing) {
    const file = new RedactedFile(own.data.file.path, sharing.withValues);
    const data = new TraceData(file);
    const identity = identityOf(own.data.rows('origin')[0]);
    const ownNotes = lazy(() => notesToSend(identity, own.queries));
    this.lineage = (onProgress) => lineageOf(identity, onProgress);
    this.own = own;
    this.sharing = sharing;
    this.side = { data, selections: new Selections(data) };
    this.contents = () => (sharing.withValues ? own.contents() : null);
    this.names = lazy(
      () =>
        new PrivateNames(
          [own.baseline(), own.data].filter((one) => one !== null),
          data,
          file,
        ),
    );
    this.notes = lazy(() => ownNotes().map((note) => this.names().note(note)));
    this.placements = lazy(() => this.queries.place(this.notes().map(({ anchor }) => anchor)));
    this.sources = lazy(() =>
      this.ownSources(ownNotes()).map((source) => ({
        ...source,
        file: file.scrub(source.file),
        module: source.module && file.scrub(source.module),
        unit: source.unit && file.scrub(source.unit),
      })),
    );
    this.queries = traceQueries(this.side, {
      baseline: () => null,
      contents: this.contents,
      source: (location) => findSource(location, this.sources(), () => ({ status: 'missing', searched: [] })),
      sharePreview: () => this.preview(),
    });
  }

  preview(): SharePreview {
    const { data } = this.side;
    const { threadCount, heap, hasSamples, hasHeap } = this.queries.info();
    const threads = [
      ...data.rows('threads'),
      ...data.rows('sampledThreads'),
      ...data.rows('timelineThreads'),
    ];
    const linesOf = ({ firstLine, text }: SharedSource): [number, number] => [
      firstLine,
      firstLine + text.split('\n').length - 1,
    ];
    return {
      threads: threadCount || data.rows('sampledThreads').length,
      threadLabels: [...new Set(threads.flatMap(({ label }) => label ?? []))].slice(0, MAX_LABELS_SHOWN),
      objects: heap?.objects ?? 0,
      samples: hasSamples ? data.file.length('sampleStack') : 0,
      events: data.rows('timeline').at(0)?.events ?? 0,
      notes: this.notes().length,
      authors: [...new Set(this.notes().flatMap(({ author, editor }) => [author, editor]))],
      sources: Array.from(Map.groupBy(this.sources(), sourceKey).values(), (same) => ({
        file: same[0].file,
        lines: same[0].isWhole ? null : same.map(linesOf),
      })),
      hasValues:
        hasHeap ||
        Boolean(this.own.data.rows('timeline').at(0)?.texts) ||
        this.own.data.rows('frames').some(({ details, sharedName }) => details?.length || sharedName),
    };
  }

  close(): void {
    this.side.data.file.close();
  }

  private ownSources(notes: Note[]): SharedSource[] {
    const { data, queries } = this.own;
    const find: TraceQueries['source'] = (location) => queries.source(location);
    const whole = this.sharing.withSource ? wholeFiles(data.file.rows('locations'), find) : [];
    const wholeKeys = new Set(whole.map(sourceKey));
    const noted = queries.place(notes.map(({ anchor }) => anchor)).flatMap(({ location }) => location ?? []);
    return [
      ...whole,
      ...excerptsAround(
        noted.filter((location) => !wholeKeys.has(sourceKey(location))),
        find,
      ),
    ];
  }
}
