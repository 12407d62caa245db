import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import type { DesktopState } from '../../shared/desktop/commands.ts';
import type { Settings } from '../../shared/desktop/settings.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { fileToOpen } from '../engine/capture/folder.ts';
import type { Preferences } from './preferences.ts';
import { Tab } from './tab.ts';

const RECENTS_SHOWN = 10;

/** The analysis will say what is wrong with a path that cannot be read. */
function fileOrItself(path: string): string {
  try {
    return fileToOpen(path);
  } catch {
    return path;
  }
}

/** The open tabs and the recent traces. */
export class Workspace extends EventEmitter<{ change: []; recents: [] }> {
  readonly #preferences: Preferences;
  #tabs: Tab[] = [];
  #active: Tab | null = null;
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

  get active(): Tab | null {
    return this.#active;
  }

  tab(id: number | null): Tab | undefined {
    return this.#tabs.find((tab) => tab.id === id);
  }

  /** Options that are not given stay as they were when the file was last open. */
  open(given: OpenRequest, sourceFolders: string[] = []): void {
    const request = { ...given, file: fileOrItself(given.file) };
    const tab = this.#tabs.find((open) => open.request.file === request.file) ?? this.#addTab(request.file);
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
    this.#active?.compareWith(later.request);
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
    for (const tab of this.#tabs) tab.notesRevision++;
    this.emit('change');
  }

  activate(tab: Tab | null): void {
    this.#active = tab;
    this.emit('change');
  }

  activateNeighbour(step: 1 | -1): void {
    const index = this.#active ? this.#tabs.indexOf(this.#active) + step : Math.min(step, 0);
    this.activate(this.#tabs.at(index % this.#tabs.length) ?? null);
  }

  close(tab: Tab | null | undefined): void {
    if (!tab) return;
    const index = this.#tabs.indexOf(tab);
    tab.dispose();
    this.#tabs.splice(index, 1);
    this.activate(tab === this.#active ? (this.#tabs[index] ?? this.#tabs.at(-1) ?? null) : this.#active);
  }

  dispose(): void {
    for (const tab of this.#tabs.splice(0)) tab.dispose();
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
        changed: () => this.emit('change'),
        symbolFolders: () => this.settings.symbolFolders,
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
