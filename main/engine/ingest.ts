import { existsSync } from 'node:fs';
import type { OpenRequest, ReportProgress, Stage, TraceIdentity } from '../../shared/input/ingest.ts';
import { recycling } from '../models/columns.ts';
import { evictOldest, markUsed } from '../store/library-contents.ts';
import { holdInput, sweepLibrary, tryToRemove } from '../store/library.ts';
import { identityOf } from '../store/schema.ts';
import { DamagedTraceError, TraceFile } from '../store/trace-file.ts';
import { openNotes } from './notes/opening.ts';
import { type OpenInput, unpackAndOpen } from './open-input.ts';
import { explainShortage } from './room.ts';
import { runStage, stagesFor } from './stages/plan.ts';

export interface IngestOptions {
  /** The stage that is wanted, with those that it needs; all of them by default. */
  through?: Stage;
  onProgress?: ReportProgress;
  /** Called for each stage as soon as it can be queried, whether it was just stored or found. */
  onStage?: (tracePath: string, stage: Stage, identity: TraceIdentity) => void;
}

function runStages(input: OpenInput, options: IngestOptions): TraceFile {
  const { through, onProgress = () => {}, onStage } = options;
  const { request, tracePath } = input;
  // The file is made only when there is a first stage to put in it.
  let opened: TraceFile | undefined;
  const trace = (): TraceFile => (opened ??= new TraceFile(tracePath, 'create'));
  const letGo = holdInput(input.key);
  try {
    for (const stage of stagesFor(through)) {
      if (!existsSync(tracePath) || !trace().stages().includes(stage)) {
        const result = runStage(stage, { request, input, trace, onProgress });
        input.checkUnchanged();
        evictOldest();
        trace().commit(stage, result);
        trace().takeOver(result);
      }
      const identity = identityOf(trace().rows('origin')[0]);
      if (stage === 'threads') {
        markUsed(input.key, request.file);
        openNotes(identity, input.snapshot.shared, onProgress);
      }
      onStage?.(tracePath, stage, identity);
    }
    evictOldest();
    return trace();
  } catch (error) {
    opened?.close();
    // That would be the cause, whatever a parser made of it.
    input.checkUnchanged();
    throw error;
  } finally {
    letGo();
  }
}

/** Analyses an input as far as is wanted and not yet stored. Its file stays open, with the columns that were handed on. */
export async function ingestAndKeep(request: OpenRequest, options: IngestOptions): Promise<TraceFile> {
  sweepLibrary();
  const copies: string[] = [];
  let input: OpenInput | undefined;
  try {
    const opened = (input = await unpackAndOpen(request, copies, options.onProgress ?? (() => {})));
    try {
      return recycling(() => runStages(opened, options));
    } catch (error) {
      if (!(error instanceof DamagedTraceError)) throw error;
      return recycling(() => runStages(opened, options));
    }
  } catch (error) {
    throw explainShortage(error);
  } finally {
    input?.close();
    if (!input || !existsSync(input.tracePath)) copies.forEach(tryToRemove);
  }
}

/** The same for a trace that is read elsewhere. Resolves to its path in the library. */
export async function ingest(request: OpenRequest, options: IngestOptions = {}): Promise<string> {
  const file = await ingestAndKeep(request, options);
  file.close();
  return file.path;
}
