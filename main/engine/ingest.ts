import { existsSync } from 'node:fs';
import type { OpenRequest, ReportProgress, Stage, TraceIdentity } from '../../shared/input/ingest.ts';
import { lazy } from '../../shared/util/lazy.ts';
import type { Workers } from '../parallel/workers.ts';
import { evictOldest, markUsed } from '../store/library-contents.ts';
import { holdInput, sweepLibrary, tryToRemove } from '../store/library.ts';
import { identityOf } from '../store/schema.ts';
import { isDamagedTrace, TraceFile } from '../store/trace-file.ts';
import { machineWorkers } from './machine-workers.ts';
import { openNotes } from './notes/opening.ts';
import { type OpenInput, unpackAndOpen } from './open-input.ts';
import { explainShortage } from './room.ts';
import { stagesFor } from './stages/plan.ts';
import { Schedule } from './stages/schedule.ts';

export interface IngestOptions {
  /** The stage that is wanted, with those that it needs; all of them by default. */
  through?: Stage;
  onProgress?: ReportProgress;
  workers?: () => Workers;
  /** Called for each stage as soon as it can be queried, whether it was just stored or found. */
  onStage?: (tracePath: string, stage: Stage, identity: TraceIdentity) => void;
}

async function runStages(input: OpenInput, given: OpenRequest, options: IngestOptions): Promise<string> {
  const { through, onProgress = () => {}, onStage } = options;
  const { tracePath } = input;
  // The file is made only when there is a first stage to put in it.
  let opened: TraceFile | undefined;
  const trace = (): TraceFile => (opened ??= new TraceFile(tracePath, 'create'));
  const identity = lazy(() => identityOf(trace().rows('origin')[0]));
  const onStored = (stage: Stage): void => {
    if (stage === 'threads') {
      markUsed(input.key, given.file);
      openNotes(identity(), input.snapshot.shared, onProgress);
    }
    onStage?.(tracePath, stage, identity());
  };
  const workers = (options.workers ?? machineWorkers)();
  const letGo = holdInput(input.key);
  try {
    await new Schedule(
      { input, trace, workers, onProgress, onStored },
      stagesFor(through, input.snapshot),
    ).carryOut();
    evictOldest();
    return tracePath;
  } catch (error) {
    // That would be the cause, whatever a parser made of it.
    input.checkUnchanged();
    throw error;
  } finally {
    await workers.close();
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
      return await runStages(opened, request, options);
    } catch (error) {
      if (!isDamagedTrace(error)) throw error;
      return await runStages(opened, request, options);
    }
  } catch (error) {
    throw explainShortage(error);
  } finally {
    input?.close();
    if (!input || !existsSync(input.tracePath)) copies.forEach(tryToRemove);
  }
}
