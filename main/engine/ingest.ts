import { existsSync } from 'node:fs';
import { type OpenRequest, type ReportProgress, type Stage, STAGES } from '../../shared/ingest.ts';
import { release } from '../models/columns.ts';
import { evictOldest, libraryPath, markUsed, sweepLibrary } from '../store/library.ts';
import { TABLES } from '../store/schema.ts';
import { DamagedTraceError, TraceFile } from '../store/trace-file.ts';
import { hashOf, type OpenInput, openInput } from './open-input.ts';
import { STAGE_WORK } from './stages.ts';

/** Raise this when an importer or an analysis gives other results, so that stored ones are redone. */
const ANALYSIS_VERSION = 1;

export interface IngestOptions {
  /** The last stage that is wanted; all of them by default. */
  through?: Stage;
  onProgress?: ReportProgress;
  /** Called for each stage as soon as it can be queried, whether it was just stored or found. */
  onStage?: (tracePath: string, stage: Stage) => void;
}

function runStages(request: OpenRequest, input: OpenInput, path: string, options: IngestOptions): void {
  const { through, onProgress = () => {}, onStage } = options;
  // The file is made only when there is a first stage to put in it.
  let opened: TraceFile | undefined;
  const trace = (): TraceFile => (opened ??= new TraceFile(path, 'create'));
  try {
    for (const stage of STAGES) {
      if (!existsSync(path) || !trace().stages().includes(stage)) {
        const result = STAGE_WORK[stage]({ request, input, trace, onProgress });
        evictOldest(input.key);
        trace().commit(stage, result);
        release(...Object.values(result.columns ?? {}));
      }
      onStage?.(path, stage);
      if (stage === through) break;
    }
    markUsed(path);
  } finally {
    opened?.close();
  }
}

/** Analyses an input as far as is wanted and not yet stored. Resolves to the trace's file in the library. */
export async function ingest(request: OpenRequest, options: IngestOptions = {}): Promise<string> {
  sweepLibrary();
  const input = await openInput(request, options.onProgress ?? (() => {}));
  const path = libraryPath(
    input.key,
    `${hashOf(ANALYSIS_VERSION, TABLES, input.snapshot.dependencies)}.sqlite`,
  );
  try {
    try {
      runStages(request, input, path, options);
    } catch (error) {
      if (!(error instanceof DamagedTraceError)) throw error;
      runStages(request, input, path, options);
    }
    return path;
  } finally {
    input.close();
    if (!existsSync(path)) input.discardCopies();
  }
}
