import { nativeTheme } from 'electron';
import type { SettingsCommands } from '../../shared/desktop/settings.ts';
import { saveMaxLibraryBytes } from '../store/library-contents.ts';
import type { Ask } from './ask.ts';
import { inLibrary } from './processes/library.ts';
import type { Workspace } from './workspace.ts';

export function settingsCommands(workspace: Workspace, ask: Ask): SettingsCommands {
  function setSymbolFolders(change: (folders: string[]) => string[]): void {
    workspace.changeSettings({ symbolFolders: change(workspace.settings.symbolFolders) });
    workspace.analyseAgain();
  }

  return {
    setTheme(theme) {
      nativeTheme.themeSource = theme;
      workspace.changeSettings({ theme });
    },
    async chooseEditor() {
      const [editor] = await ask('Choose your editor’s program', ['openFile', 'treatPackageAsDirectory']);
      if (editor) workspace.changeSettings({ editor });
    },
    forgetEditor: () => workspace.changeSettings({ editor: null }),
    async addSymbolFolder() {
      const added = await ask('Add a folder of libraries or debug files', [
        'openDirectory',
        'multiSelections',
      ]);
      if (added.length > 0) setSymbolFolders((folders) => [...new Set([...folders, ...added])]);
    },
    removeSymbolFolder: (folder) => setSymbolFolders((folders) => folders.filter((kept) => kept !== folder)),
    libraryContents: () => inLibrary((library) => library.libraryContents()),
    setMaxLibraryBytes(bytes) {
      // Here, so that quitting at once does not lose it.
      saveMaxLibraryBytes(bytes);
      return inLibrary((library) => library.evictOldest());
    },
    clearLibrary: () => inLibrary((library) => library.clearLibrary()),
  };
}
