import type { ExportOrder } from '../../../shared/exports/formats.ts';
import type { OpenRequest, Progress, Stage, TraceIdentity } from '../../../shared/input/ingest.ts';
import type { LibraryContents } from '../../../shared/desktop/library.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import type { SourceSettings } from '../../../shared/source/location.ts';
import type { SqlResult } from '../../../shared/contract/sql.ts';
import type { Triage } from '../../../shared/contract/triage.ts';
import type { SavedValue, ValueSearchState } from '../../../shared/contract/values.ts';

export interface IngestOrder {
  request: OpenRequest;
  through?: Stage;
  /** The request's `file` is a folder, whose dumps are to be grouped. */
  isTriage?: boolean;
}

export type IngestReport =
  | { kind: 'progress'; progress: Progress }
  | { kind: 'stage'; tracePath: string; stage: Stage; identity: TraceIdentity }
  | { kind: 'triage'; triage: Triage }
  | { kind: 'done' }
  | { kind: 'failed'; problem: Problem };

export interface TaskFunctions {
  exportTrace(
    order: ExportOrder,
    output: string,
    sources: SourceSettings,
    baseline: string | null,
  ): Promise<void>;
  runSql(query: string, sources: SourceSettings): Promise<SqlResult>;
  searchValues(text: string, sources: SourceSettings): Promise<ValueSearchState>;
  saveValue(object: number, output: string): Promise<SavedValue>;
}

export interface LibraryFunctions {
  libraryContents(): LibraryContents;
  evictOldest(): void;
  clearLibrary(): void;
  sweepLibrary(): void;
  /** Reads a large input whole, so that its notes go by all of it. */
  settle(identity: TraceIdentity): void;
}

/** They follow a first message with the trace's path. `connect` comes with a port, whose other end the window holds. */
export type QueryOrder =
  | { kind: 'sources'; sources: SourceSettings }
  | { kind: 'connect' }
  /** Answered with one message, since the window's queries could otherwise overtake it. */
  | { kind: 'baseline'; tracePath: string | null };
