import { EventEmitter } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import type { DesktopState } from '../../shared/desktop/commands.ts';
import type { Settings } from '../../shared/desktop/settings.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { fileToOpen, isCapture } from '../engine/capture/folder.ts';
import type { Preferences } from './preferences.ts';
import { Tab, type TabOwner } from './tab.ts';
import { TriageTab } from './triage-tab.ts';

const RECENTS_SHOWN = 10;

type AnyTab = Tab | TriageTab;

/** The one file that a path stands for. Null for a folder that may hold several dumps. */
function soleFile(path: string): string | null {
  try {
    const isAlone = readdirSync(path).length === 1 && fileToOpen(path) !== path;
    return isAlone || isCapture(path) ? fileToOpen(path) : null;
  } catch {
    // It is a file, or else the analysis will say what is wrong with it.
    return path;
  }
}

/** The open tabs and the recent traces. */
export class Workspace extends EventEmitter<{ change: []; recents: [] }> {
  readonly #preferences: Preferences;
  #tabs: AnyTab[] = [];
  #active: AnyTab | null = null;
  #lastId = 0;

  constructor(preferences: Preferences) {
    super();
    this.#preferences = preferences;
  }

  get state(): DesktopState {
    return {
      tabs: this.#tabs.map((tab) => tab.state),
      activeTab: this.#active?.id ?? null,
      recents: this.#preferences.files.slice(0, RECENTS_SHOWN),
      settings: this.settings,
    };
  }

  get settings(): Settings {
    return this.#preferences.settings;
  }

  get active(): AnyTab | null {
    return this.#active;
  }

  anyTab(id: number | null): AnyTab | undefined {
    return this.#tabs.find((tab) => tab.id === id);
  }

  /** That of a trace. */
  tab(id: number | null): Tab | undefined {
    const tab = this.anyTab(id);
    return tab instanceof Tab ? tab : undefined;
  }

  triageTab(id: number): TriageTab | undefined {
    const tab = this.anyTab(id);
    return tab instanceof TriageTab ? tab : undefined;
  }

  /** Options that are not given stay as they were when the file was last open. */
  open(given: OpenRequest, sourceFolders: string[] = []): void {
    const file = soleFile(given.file);
    const request = { ...given, file: file ?? given.file };
    const tab =
      this.#tabs.find((open) => open.request.file === request.file) ??
      (file === null ? this.#addTriageTab(request.file) : this.#addTab(file));
    this.#active = tab;
    tab.addSourceFolders(sourceFolders);
    tab.analyse(request);
  }

  changeSettings(changed: Partial<Settings>): void {
    this.#preferences.change(changed);
    this.emit('change');
  }

  /** An analysis is reused unless other files are found for it. */
  analyseAgain(): void {
    for (const tab of this.#tabs) if (tab.state.activity.kind !== 'cancelled') tab.analyse();
  }

  swapComparison(later: Tab | undefined): void {
    const earlier = later?.baseline;
    if (!earlier) return;
    later.compareWith(null);
    this.open(earlier);
    if (this.#active instanceof Tab) this.#active.compareWith(later.request);
  }

  openRecent(file: string): void {
    if (this.#preferences.recall(file)) this.open({ file });
  }

  forgetRecent(file: string): void {
    this.#preferences.forget(file);
    this.emit('recents');
    this.emit('change');
  }

  notesChanged(): void {
    for (const tab of this.#tabs) if (tab instanceof Tab) tab.notesRevision++;
    this.emit('change');
  }

  activate(tab: AnyTab | null): void {
    this.#active = tab;
    this.emit('change');
  }

  activateNeighbour(step: 1 | -1): void {
    const index = this.#active ? this.#tabs.indexOf(this.#active) + step : Math.min(step, 0);
    this.activate(this.#tabs.at(index % this.#tabs.length) ?? null);
  }

  close(tab: AnyTab | null | undefined): void {
    if (!tab) return;
    const index = this.#tabs.indexOf(tab);
    tab.dispose();
    this.#tabs.splice(index, 1);
    this.activate(tab === this.#active ? (this.#tabs[index] ?? this.#tabs.at(-1) ?? null) : this.#active);
  }

  dispose(): void {
    for (const tab of this.#tabs.splice(0)) tab.dispose();
  }

  #asOwner(): Omit<TabOwner, 'remember'> {
    return { changed: () => this.emit('change'), symbolFolders: () => this.settings.symbolFolders };
  }

  #addTriageTab(folder: string): TriageTab {
    const tab = new TriageTab(++this.#lastId, folder, this.#asOwner());
    this.#tabs.push(tab);
    return tab;
  }

  #addTab(file: string): Tab {
    const trace = this.#preferences.recall(file) ?? {
      request: { file },
      sources: { folders: [], mappings: [], choices: {} },
    };
    // A log that has gone must not keep its snapshot from opening.
    const { eventlog, ...alone } = trace.request;
    const request = eventlog && existsSync(eventlog) ? trace.request : alone;
    const tab = new Tab(
      ++this.#lastId,
      { ...trace, request },
      {
        ...this.#asOwner(),
        remember: (remembered) => {
          const wasNewest = this.#preferences.files[0] === file;
          this.#preferences.remember(remembered);
          if (!wasNewest) this.emit('recents');
        },
      },
    );
    this.#tabs.push(tab);
    return tab;
  }
}
