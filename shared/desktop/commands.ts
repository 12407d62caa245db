// What the window and the main process say to each other. The window never names a file to open, a
// source folder or a program: those come from dialogs, drops and arguments.
import type { ActionId } from './actions.ts';
import type { NoteCommands, TaskCommands } from './notes.ts';
import type { MenuCommands, Settings, SettingsCommands } from './settings.ts';
import type { Triage } from '../contract/triage.ts';
import type { Progress, Stage } from '../input/ingest.ts';
import type { Problem, Remedy } from '../input/problems.ts';
import type { PathMapping } from '../source/location.ts';

export type TabActivity =
  | { kind: 'analysing'; progress: Progress }
  | { kind: 'done' }
  | { kind: 'cancelled' }
  | { kind: 'failed'; problem: Problem };

/** What Locate… asks for: what a problem says is missing, or one of two other ways to supply modules. */
export type Sought = Remedy | 'locate-file' | 'locate-sysroot';

export const LOCATED_KINDS = ['exe', 'sysroot', 'debugDir'] as const;

/** A place that the user named for a dump's modules. */
export interface Located {
  kind: (typeof LOCATED_KINDS)[number];
  path: string;
}

/** The earlier snapshot that a tab is compared with. */
export interface ComparisonState {
  /** Differs for each attempt. */
  id: number;
  file: string;
  /** `done` once the tab's queries answer for it. */
  activity: TabActivity;
}

/** The tab of a folder of dumps. */
export interface TriageTabState extends Pick<TabState, 'id' | 'file' | 'located' | 'activity'> {
  kind: 'triage';
}

export interface TabState {
  kind: 'trace';
  id: number;
  file: string;
  /** The log that is attached to it, or is being. */
  eventlog: string | null;
  located: Located[];
  activity: TabActivity;
  stages: Stage[];
  /** Names the process that answers this tab's queries; null while there is none. */
  connection: number | null;
  /** The source folders and mappings that the user added. */
  folders: string[];
  mappings: PathMapping[];
  /** How many files the user picked where several fitted. */
  choiceCount: number;
  /** Goes up whenever a source lookup may have a new answer. */
  sourceRevision: number;
  /** The same for its notes. */
  notesRevision: number;
  comparison: ComparisonState | null;
}

export interface DesktopState {
  tabs: (TabState | TriageTabState)[];
  /** Null shows the welcome screen. */
  activeTab: number | null;
  /** Paths, newest first. */
  recents: string[];
  settings: Settings;
}

/** A place in a file on this machine. Both numbers count from 1, and a tab is one column. */
export interface FilePosition {
  path: string;
  line: number;
  column: number;
}

/** What the window can ask of the main process. */
export interface DesktopCommands extends NoteCommands, TaskCommands, MenuCommands, SettingsCommands {
  state(): DesktopState;
  /** Ignores a path that is not among the recent ones. */
  openRecent(file: string): void;
  forgetRecent(file: string): void;

  activate(tab: number | null): void;
  close(tab: number): void;
  cancel(tab: number): void;
  /** Goes on from the stages that are stored. */
  resume(tab: number): void;
  /** Asks where the missing file is, and analyses again. */
  locate(tab: number, sought: Sought): Promise<void>;
  /** Analyses again without it. */
  forgetLocated(tab: number, kind: Located['kind'], path: string): void;
  detachEventlog(tab: number): void;
  /** Has a port to the tab's query process posted to the page, with the `connection` as the message. */
  connect(tab: number): void;
  /** Ends whatever the query process is doing, and connects to a new one. */
  restartQueries(tab: number): void;

  /** The groups of a folder's tab, once it is done. */
  triage(tab: number): Triage | null;
  /** Ignores a path that the tab does not list. */
  openTriaged(tab: number, file: string): void;

  compareWithTab(tab: number, earlier: number): void;
  /** Asks for the earlier snapshot. */
  compareWithFile(tab: number): Promise<void>;
  /** Analyses the earlier snapshot again, first asking for what is `sought`. */
  retryComparison(tab: number, sought?: Sought): Promise<void>;
  /** Shows the earlier snapshot in its own tab, compared with this one. */
  swapComparison(tab: number): void;
  stopComparing(tab: number): void;

  addSourceFolder(tab: number): Promise<void>;
  removeSourceFolder(tab: number, folder: string): void;
  /** Asks which folder `from` stands for. */
  addMapping(tab: number, from: string): Promise<void>;
  removeMapping(tab: number, from: string): void;
  chooseSource(tab: number, sourceKey: string, path: string): void;
  forgetSourceChoices(tab: number): void;
  openInEditor(tab: number, position: FilePosition): Promise<void>;
}

/** What the main process tells the window. */
export interface DesktopEvents {
  stateChanged(state: DesktopState): void;
  /** It was chosen from the menu bar. */
  actionChosen(id: ActionId): void;
}

/** All that the preload script gives the page, as `window.stillframe`. */
export interface DesktopBridge<DroppedFile> {
  post: (message: unknown) => void;
  on: (listener: (message: unknown) => void) => void;
  openDropped: (files: DroppedFile[]) => void;
}
