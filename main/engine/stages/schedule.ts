// Runs the stages that are not stored yet, each once those that it needs are done. This thread reads the input, and
// finds the waits and the findings. On a large heap, workers do the long analyses in between, side by side.
import { existsSync } from 'node:fs';
import type { Progress, ReportProgress, Stage } from '../../../shared/input/ingest.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { Arena } from '../../models/arena.ts';
import { newSharedColumn, release } from '../../models/columns.ts';
import type { Workers } from '../../parallel/workers.ts';
import { evictOldest } from '../../store/library-contents.ts';
import type { Columns } from '../../store/schema.ts';
import type { TraceFile } from '../../store/trace-file.ts';
import type { OpenInput } from '../open-input.ts';
import { hasRoomForWorkers } from '../room.ts';
import { type Analysis, isAnalysis } from './analyses.ts';
import type { HandedOn } from './context.ts';
import { PLAN } from './plan.ts';
import { STAGE_TASK } from './stage-task.ts';
import { shareGraph, store } from './storing.ts';

/** A stage takes about as long on so many objects as a worker takes to start and to compile it. */
const MIN_OBJECTS_FOR_WORKER = 250_000;

export interface Run {
  input: OpenInput;
  /** Makes the file at its first call. */
  trace: () => TraceFile;
  workers: Workers;
  onProgress: ReportProgress;
  /** Called for each stage once it and all that it needs are stored. */
  onStored: (stage: Stage) => void;
}

export class Schedule {
  private readonly run: Run;
  private readonly stages: Stage[];
  private readonly onWorkers = new Map<Stage, Promise<unknown>>();
  private readonly done = new Map<Stage, Promise<unknown>>();
  /** The stages that are running, oldest first, with their last progress. */
  private readonly running = new Map<Stage, Progress | null>();
  private readonly isCensusStored = lazy(() => newSharedColumn(1));
  private graph: HandedOn = { rows: {}, columns: {} };
  private readonly kept: Partial<Columns> = {};

  constructor(run: Run, stages: Stage[]) {
    this.run = run;
    this.stages = stages;
  }

  async carryOut(): Promise<void> {
    for (const stage of this.stages) {
      const { needs: earlier, follows } = PLAN[stage];
      const needs = Promise.all(earlier.concat(follows ?? []).map(async (one) => await this.done.get(one)));
      needs.catch(() => {});
      if (!this.onWorkers.has(stage) && !this.isStored(stage)) {
        const isForWorker = isAnalysis(stage) && this.usesWorkers();
        if (!isForWorker || !PLAN[stage].startsEarly) await needs;
        if (isForWorker) this.startWorker(stage);
        else await this.runHere(stage);
      }
      if (stage === 'census') this.announceCensus();
      const done = Promise.all([needs, this.onWorkers.get(stage)]).then(() => this.run.onStored(stage));
      // A failure is thrown where the stage is next awaited.
      done.catch(() => {});
      this.done.set(stage, done);
      if (this.onWorkers.size === 0) await done;
      // Lets the stages that are stored be announced before this thread is busy again.
      else await new Promise(setImmediate);
    }
    await Promise.all(this.done.values());
  }

  private isStored(stage: Stage): boolean {
    return this.storedBefore().includes(stage);
  }

  /** Read once, since a worker that is storing keeps readers waiting. */
  private readonly storedBefore = lazy(() =>
    existsSync(this.run.input.tracePath) ? this.run.trace().stages() : [],
  );

  private usesWorkers(): boolean {
    const { workers, trace } = this.run;
    const [objects, references] = (['site', 'edgeTarget'] as const).map(
      (name) => this.graph.columns[name]?.length ?? (trace().has(name) ? trace().length(name) : 0),
    );
    return (
      workers.partsFor(objects, MIN_OBJECTS_FOR_WORKER) > 1 && hasRoomForWorkers({ objects, references })
    );
  }

  private announceCensus(): void {
    Atomics.store(this.isCensusStored(), 0, 1);
    Atomics.notify(this.isCensusStored(), 0);
  }

  /** Only the stage that has run longest is shown. */
  private reporter(stage: Stage): ReportProgress {
    this.running.set(stage, null);
    return (progress) => {
      this.running.set(stage, progress);
      if (this.running.keys().next().value === stage) this.run.onProgress(progress);
    };
  }

  private finish(stage: Stage, kept: Partial<Columns>): void {
    Object.assign(this.kept, kept);
    this.running.delete(stage);
    const next = this.running.values().next().value;
    if (next) this.run.onProgress(next);
  }

  private startWorker(stage: Analysis): void {
    const { workers, input } = this.run;
    const order = {
      stage,
      tracePath: input.tracePath,
      handedOn: this.graph,
      isCensusStored: this.isCensusStored(),
    };
    const job = workers
      .run(STAGE_TASK, order, { onProgress: this.reporter(stage) })
      .then((kept) => this.finish(stage, kept));
    job.catch(() => {});
    this.onWorkers.set(stage, job);
  }

  private async runHere(stage: Stage): Promise<void> {
    const { input, trace, workers } = this.run;
    const arena = new Arena();
    const handedOn = { rows: this.graph.rows, columns: { ...this.graph.columns, ...this.kept } };
    const context = {
      request: input.request,
      input,
      trace,
      workers,
      handedOn,
      arena,
      onProgress: this.reporter(stage),
    };
    try {
      const result = PLAN[stage].onHeap && !input.snapshot.readHeap ? {} : await PLAN[stage].run(context);
      input.checkUnchanged();
      const early = this.stages.filter((later) => PLAN[later].startsEarly && !this.isStored(later));
      if (stage === 'census' && result.columns && early.length > 0) {
        this.graph = shareGraph(result);
        if (this.usesWorkers()) for (const later of early.filter(isAnalysis)) this.startWorker(later);
      }
      evictOldest();
      this.finish(stage, store(trace(), stage, result, arena));
    } finally {
      arena.releaseAll();
    }
    if (stage === 'findings') this.dropKept();
  }

  private dropKept(): void {
    for (const name of Object.keys(this.kept) as (keyof Columns)[]) {
      release(this.kept[name] as Int32Array);
      delete this.kept[name];
    }
  }
}
