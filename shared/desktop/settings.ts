// What the window asks of the main process about menus and settings.
import type { ActionId, MainAction } from './actions.ts';
import type { LibraryContents } from './library.ts';

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

/** Those that hold for every trace. */
export interface Settings {
  theme: Theme;
  /** Null for the first known one that is installed. */
  editor: string | null;
  symbolFolders: string[];
}

export interface SettingsCommands {
  setTheme(theme: Theme): void;
  /** Asks for its program. */
  chooseEditor(): Promise<void>;
  forgetEditor(): void;
  /** Asks for it, and analyses the open traces again. */
  addSymbolFolder(): Promise<void>;
  removeSymbolFolder(folder: string): void;
  libraryContents(): Promise<LibraryContents>;
  setMaxLibraryBytes(bytes: number): Promise<void>;
  /** Keeps notes, and the analyses of open traces. */
  clearLibrary(): Promise<void>;
}

export interface MenuCommands {
  runAction(id: MainAction): void;
  /** Of the actions that the page does, only these can be chosen from the menus. */
  enableActions(ids: ActionId[]): void;
  /** A null is a line between groups. Resolves to the index of what was chosen, or null. */
  showContextMenu(titles: (string | null)[], at: { x: number; y: number }): Promise<number | null>;
}
