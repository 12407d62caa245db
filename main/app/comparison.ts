import type { ComparisonState, TabActivity } from '../../shared/desktop/commands.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import type { IngestReport } from './processes/messages.ts';
import { OPENING, startIngest, type Job, type QueryServer } from './processes/supervise.ts';

let lastId = 0;

/** Analyses the earlier snapshot of a comparison, and hands it to the later one's query process. */
export class Comparison {
  readonly request: OpenRequest;
  readonly #id = ++lastId;
  readonly #changed: () => void;
  readonly #ingest: Job;
  #activity: TabActivity = OPENING;
  #tracePath: string | null = null;
  #analysed = false;
  #server: QueryServer | null = null;

  /** `analysed` is the request with what the settings add to it. */
  constructor(request: OpenRequest, analysed: OpenRequest, changed: () => void) {
    this.request = request;
    this.#changed = changed;
    this.#ingest = startIngest({ request: analysed, through: 'paths' }, (report) => this.#hear(report));
  }

  get state(): ComparisonState {
    return { id: this.#id, file: this.request.file, activity: this.#activity };
  }

  /** Null until it is analysed. */
  get tracePath(): string | null {
    return this.#analysed ? this.#tracePath : null;
  }

  /** The later snapshot's process can start, or be replaced, at any time. */
  attach(server: QueryServer | null): void {
    this.#server = server;
    if (!this.#analysed) return;
    this.#show(OPENING);
    void server?.setBaseline(this.#tracePath).then(() => this.#show({ kind: 'done' }));
  }

  dispose(): void {
    this.#ingest.stop();
    void this.#server?.setBaseline(null);
  }

  #hear(report: IngestReport): void {
    if (report.kind === 'progress') this.#show({ kind: 'analysing', progress: report.progress });
    else if (report.kind === 'stage') this.#tracePath = report.tracePath;
    else if (report.kind === 'failed') this.#show(report);
    else {
      this.#analysed = true;
      this.attach(this.#server);
    }
  }

  #show(activity: TabActivity): void {
    this.#activity = activity;
    this.#changed();
  }
}
