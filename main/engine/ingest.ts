import { existsSync } from 'node:fs';
import type { OpenRequest, ReportProgress, Stage, TraceIdentity } from '../../shared/input/ingest.ts';
import { Arena } from '../models/arena.ts';
import { evictOldest, markUsed } from '../store/library-contents.ts';
import { holdInput, sweepLibrary, tryToRemove } from '../store/library.ts';
import { identityOf } from '../store/schema.ts';
import { DamagedTraceError, TraceFile } from '../store/trace-file.ts';
import { openNotes } from './notes/opening.ts';
import { type OpenInput, unpackAndOpen } from './open-input.ts';
import { explainShortage } from './room.ts';
import type { StageContext } from './stages/context.ts';
import { runStage, stagesFor } from './stages/plan.ts';

export interface IngestOptions {
  /** The stage that is wanted, with those that it needs; all of them by default. */
  through?: Stage;
  onProgress?: ReportProgress;
  /** Called for each stage as soon as it can be queried, whether it was just stored or found. */
  onStage?: (tracePath: string, stage: Stage, identity: TraceIdentity) => void;
}

function storeStage(stage: Stage, context: Omit<StageContext, 'arena'>): void {
  const arena = new Arena();
  try {
    const result = runStage(stage, { ...context, arena });
    for (const column of Object.values(result.columns ?? {})) arena.own(column);
    context.input.checkUnchanged();
    evictOldest();
    context.trace().commit(stage, result);
  } finally {
    arena.releaseAll();
  }
}

function runStages(input: OpenInput, options: IngestOptions): string {
  const { through, onProgress = () => {}, onStage } = options;
  const { request, tracePath } = input;
  // The file is made only when there is a first stage to put in it.
  let opened: TraceFile | undefined;
  const trace = (): TraceFile => (opened ??= new TraceFile(tracePath, 'create'));
  const letGo = holdInput(input.key);
  try {
    for (const stage of stagesFor(through, input.snapshot)) {
      if (!existsSync(tracePath) || !trace().stages().includes(stage))
        storeStage(stage, { request, input, trace, onProgress });
      const identity = identityOf(trace().rows('origin')[0]);
      if (stage === 'threads') {
        markUsed(input.key, request.file);
        openNotes(identity, input.snapshot.shared, onProgress);
      }
      onStage?.(tracePath, stage, identity);
    }
    evictOldest();
    return tracePath;
  } catch (error) {
    // That would be the cause, whatever a parser made of it.
    input.checkUnchanged();
    throw error;
  } finally {
    opened?.close();
    letGo();
  }
}

/** Analyses an input as far as is wanted and not yet stored. Resolves to the trace's path in the library. */
export async function ingest(request: OpenRequest, options: IngestOptions = {}): Promise<string> {
  sweepLibrary();
  const copies: string[] = [];
  let input: OpenInput | undefined;
  try {
    const opened = (input = await unpackAndOpen(request, copies, options.onProgress ?? (() => {})));
    try {
      return runStages(opened, options);
    } catch (error) {
      if (!(error instanceof DamagedTraceError)) throw error;
      return runStages(opened, options);
    }
  } catch (error) {
    throw explainShortage(error);
  } finally {
    input?.close();
    if (!input || !existsSync(input.tracePath)) copies.forEach(tryToRemove);
  }
}
