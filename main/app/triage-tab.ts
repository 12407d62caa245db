import type { TriageTabState, TabActivity } from '../../shared/desktop/commands.ts';
import type { Triage } from '../../shared/contract/triage.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { locatedIn, withoutMovedExecutable, withSymbolFolders } from './locate.ts';
import type { IngestReport } from './processes/messages.ts';
import { type Job, OPENING, startIngest } from './processes/supervise.ts';
import type { TabOwner } from './tab.ts';

/** One open folder of dumps. Its request's `file` is the folder, and its options hold for every dump. */
export class TriageTab {
  readonly id: number;
  readonly #owner: Omit<TabOwner, 'remember'>;
  #request: OpenRequest;
  #sourceFolders: string[] = [];
  #activity: TabActivity = { kind: 'cancelled' };
  #triage: Triage | null = null;
  #job: Job | null = null;

  constructor(id: number, folder: string, owner: Omit<TabOwner, 'remember'>) {
    this.id = id;
    this.#request = { file: folder };
    this.#owner = owner;
  }

  get request(): OpenRequest {
    return this.#request;
  }

  /** For the dumps that are opened from it. */
  get sourceFolders(): string[] {
    return this.#sourceFolders;
  }

  /** Null until it is done. */
  get triage(): Triage | null {
    return this.#triage;
  }

  get state(): TriageTabState {
    const request = this.#request;
    return {
      kind: 'triage',
      id: this.id,
      file: request.file,
      located: locatedIn(request),
      activity: this.#activity,
    };
  }

  /** What opens one of its dumps. Null for a file that it does not list. */
  requestFor(file: string): OpenRequest | null {
    const { groups = [], unread = [] } = this.#triage ?? {};
    const isGrouped = groups.some(({ files }) => files.includes(file));
    if (isGrouped) return { ...this.#request, file };
    // The options may be why it was not read.
    return unread.some((one) => one.file === file) ? { file } : null;
  }

  addSourceFolders(added: string[]): void {
    this.#sourceFolders = [...new Set([...this.#sourceFolders, ...added])];
  }

  /** Reads the folder anew, with any options changed. */
  analyse(options: Partial<OpenRequest> = {}): void {
    this.#job?.stop();
    this.#triage = null;
    this.#request = { ...withoutMovedExecutable(this.#request), ...options };
    // A log is of one run.
    delete this.#request.eventlog;
    const request = withSymbolFolders(this.#request, this.#owner.symbolFolders());
    this.#job = startIngest({ request, isTriage: true }, (report) => this.#hear(report));
    this.#show(OPENING);
  }

  cancel(): void {
    if (this.#activity.kind !== 'analysing') return;
    this.#job?.stop();
    this.#show({ kind: 'cancelled' });
  }

  dispose(): void {
    this.#job?.stop();
  }

  #hear(report: IngestReport): void {
    if (report.kind === 'progress') this.#show({ kind: 'analysing', progress: report.progress });
    else if (report.kind === 'triage') this.#triage = report.triage;
    else if (report.kind !== 'stage') this.#show(report);
  }

  #show(activity: TabActivity): void {
    this.#activity = activity;
    this.#owner.changed();
  }
}
