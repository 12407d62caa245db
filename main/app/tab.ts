import type { MessagePortMain } from 'electron';
import type { TabActivity, TabState } from '../../shared/desktop/commands.ts';
import type { OpenRequest, Stage, TraceIdentity } from '../../shared/input/ingest.ts';
import type { SourceSettings } from '../../shared/source/location.ts';
import { chosenFolders, defaultSourceFolders } from '../engine/source/access.ts';
import { Comparison } from './comparison.ts';
import { locatedIn, withoutMovedExecutable, withSymbolFolders } from './locate.ts';
import type { RememberedTrace } from './preferences.ts';
import type { IngestReport } from './processes/messages.ts';
import {
  OPENING,
  SpareProcess,
  startIngest,
  startQueryServer,
  type Job,
  type QueryServer,
} from './processes/supervise.ts';
import { TaskRunner } from './processes/task-runner.ts';

export interface TabOwner {
  changed(): void;
  symbolFolders(): string[];
  remember(trace: RememberedTrace): void;
}

const SERVER_DIED = 'The process that reads this trace has stopped. The stored analysis is unharmed.';

/** One open snapshot: its analysis in progress, and the process that answers its queries. */
export class Tab {
  readonly id: number;
  readonly exporter = new TaskRunner('Stillframe export');
  readonly sql = new TaskRunner('Stillframe SQL');
  readonly valueSearch = new TaskRunner('Stillframe search');
  notesRevision = 0;
  readonly #owner: TabOwner;
  readonly #spare = new SpareProcess();
  #request: OpenRequest;
  #sources: SourceSettings;
  #sourceRevision = 0;
  #activity: TabActivity = { kind: 'cancelled' };
  #stages: Stage[] = [];
  #identity: TraceIdentity | null = null;
  #ingest: Job | null = null;
  #server: QueryServer | null = null;
  #comparison: Comparison | null = null;

  constructor(id: number, { request, sources }: RememberedTrace, owner: TabOwner) {
    this.id = id;
    this.#request = request;
    this.#sources = sources;
    this.#owner = owner;
  }

  get request(): OpenRequest {
    return this.#request;
  }

  /** Null until a stage is stored. */
  get identity(): TraceIdentity | null {
    return this.#identity;
  }

  get stored(): { tracePath: string; stageCount: number } | null {
    return this.#server && { tracePath: this.#server.tracePath, stageCount: this.#stages.length };
  }

  /** The earlier snapshot that this one is compared with. */
  get baseline(): OpenRequest | undefined {
    return this.#comparison?.request;
  }

  get baselinePath(): string | null {
    return this.#comparison?.tracePath ?? null;
  }

  get state(): TabState {
    return {
      kind: 'trace',
      id: this.id,
      file: this.#request.file,
      eventlog: this.#request.eventlog ?? null,
      located: locatedIn(this.#request),
      activity: this.#activity,
      stages: this.#stages,
      connection: this.#server?.id ?? null,
      folders: this.#sources.folders,
      mappings: this.#sources.mappings,
      choiceCount: Object.keys(this.#sources.choices).length,
      sourceRevision: this.#sourceRevision,
      notesRevision: this.notesRevision,
      comparison: this.#comparison?.state ?? null,
    };
  }

  /** Every folder that source may be read from. */
  get readableFolders(): string[] {
    return chosenFolders(this.sourceSettings);
  }

  get sourceSettings(): SourceSettings {
    const defaults = this.#identity ? defaultSourceFolders(this.#request, this.#identity) : [];
    const folders = new Set([...this.#sources.folders, ...defaults]);
    return { ...this.#sources, folders: [...folders] };
  }

  /** Starts or resumes the analysis, with any options changed. What is on show stays until replaced. */
  analyse(options: Partial<OpenRequest> = {}): void {
    this.#ingest?.stop();
    this.#request = { ...withoutMovedExecutable(this.#request), ...options };
    this.#ingest = startIngest({ request: this.#withFolders(this.#request) }, (report) => this.#hear(report));
    if (!this.#server) this.#spare.start();
    this.#show(OPENING);
  }

  cancel(): void {
    if (this.#activity.kind !== 'analysing') return;
    this.#ingest?.stop();
    this.#show({ kind: 'cancelled' });
  }

  compareWith(earlier: OpenRequest | null): void {
    const baseline = earlier && withoutMovedExecutable(earlier);
    this.#comparison?.dispose();
    this.#comparison =
      baseline && new Comparison(baseline, this.#withFolders(baseline), () => this.#owner.changed());
    this.#comparison?.attach(this.#server);
    this.#owner.changed();
  }

  changeSources(change: (sources: SourceSettings) => Partial<SourceSettings>): void {
    const before = String(chosenFolders(this.#sources));
    this.#sources = { ...this.#sources, ...change(this.#sources) };
    this.#publish();
    this.#owner.changed();
    const mayTakeMaps = this.#activity.kind !== 'cancelled' && (this.#identity?.takesSourceMaps ?? true);
    if (!mayTakeMaps || String(chosenFolders(this.#sources)) === before) return;
    this.analyse();
    if (this.baseline) this.compareWith(this.baseline);
  }

  addSourceFolders(added: string[]): void {
    this.changeSources(({ folders }) => ({ folders: [...new Set([...folders, ...added])] }));
  }

  connect(): { connection: number; port: MessagePortMain } | null {
    return this.#server && { connection: this.#server.id, port: this.#server.connect() };
  }

  restartQueries(): void {
    this.#server?.restart();
  }

  dispose(): void {
    this.exporter.stop();
    this.sql.stop();
    this.valueSearch.stop();
    this.#comparison?.dispose();
    this.#ingest?.stop();
    this.#server?.stop();
    this.#spare.stop();
  }

  #withFolders(request: OpenRequest): OpenRequest {
    const sourceDirs = chosenFolders(this.#sources);
    return { ...withSymbolFolders(request, this.#owner.symbolFolders()), sourceDirs };
  }

  #hear(report: IngestReport): void {
    if (report.kind === 'progress') this.#show({ kind: 'analysing', progress: report.progress });
    else if (report.kind === 'stage') this.#stageStored(report);
    else if (report.kind !== 'triage') this.#show(report);
  }

  #stageStored({ tracePath, stage, identity }: IngestReport & { kind: 'stage' }): void {
    this.#identity = identity;
    if (this.#server?.tracePath !== tracePath) {
      this.#server?.stop();
      this.#server = startQueryServer(tracePath, this.#spare, () => this.#serverDied());
      this.#stages = [];
      this.#comparison?.attach(this.#server);
    }
    if (!this.#stages.includes(stage)) this.#stages = [...this.#stages, stage];
    this.#publish();
    this.#owner.changed();
  }

  #serverDied(): void {
    this.#ingest?.stop();
    this.#server = null;
    this.#stages = [];
    // The earlier snapshot may be what ended it, and would end the next one too.
    this.#comparison?.attach(null);
    this.compareWith(null);
    this.#show({ kind: 'failed', problem: { message: SERVER_DIED } });
  }

  /** Only options that have worked are remembered. */
  #publish(): void {
    if (this.#server === null) return;
    this.#server.setSources(this.sourceSettings);
    this.#sourceRevision++;
    this.#owner.remember({ request: this.#request, sources: this.#sources });
  }

  #show(activity: TabActivity): void {
    this.#activity = activity;
    if (activity.kind !== 'analysing') this.#spare.stop();
    this.#owner.changed();
  }
}
