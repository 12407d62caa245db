import type { BrowserWindow } from 'electron';
import type { DesktopCommands, Sought } from '../../shared/desktop/commands.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { isReadableSource } from '../engine/source/access.ts';
import { asker } from './ask.ts';
import { CHANNELS } from './channels.ts';
import { findEditor, startEditor } from './editor.ts';
import { LOCATORS, withoutLocated, withoutMovedExecutable } from './locate.ts';
import { type MenuBar, showContextMenu } from './menu.ts';
import { noteCommands } from './note-commands.ts';
import type { Preferences } from './preferences.ts';
import { settingsCommands } from './settings-commands.ts';
import type { Tab } from './tab.ts';
import { taskCommands } from './task-commands.ts';
import type { Workspace } from './workspace.ts';

/** What the window can do. */
export function createCommands(
  window: BrowserWindow,
  workspace: Workspace,
  preferences: Preferences,
  menuBar: MenuBar,
): DesktopCommands {
  const ask = asker(window, workspace);
  const settings = settingsCommands(workspace, ask);

  /** Undefined if the user picks nothing. */
  async function located(earlier: OpenRequest | undefined, sought: Sought): Promise<OpenRequest | undefined> {
    if (!earlier) return undefined;
    const request = withoutMovedExecutable(earlier);
    const locator = LOCATORS[sought];
    if (typeof locator === 'function') return { ...request, ...locator(request) };
    const { title, picks, options } = locator;
    const [picked] = await ask(title, [picks]);
    return picked ? { ...request, ...options(picked, request) } : undefined;
  }

  function readableTab(id: number, path: string): Tab {
    const tab = workspace.tab(id);
    if (tab && isReadableSource(path, tab.readableFolders)) return tab;
    throw new Error('That is not a source file in one of your source folders.');
  }

  async function editorProgram(): Promise<string | null> {
    const known = workspace.settings.editor ?? (await findEditor(process.env.PATH ?? ''));
    if (!known) await settings.chooseEditor();
    return known ?? workspace.settings.editor;
  }

  function connect(id: number): void {
    const opened = workspace.tab(id)?.connect();
    if (opened) window.webContents.postMessage(CHANNELS.port, opened.connection, [opened.port]);
  }

  return {
    ...noteCommands(window, workspace),
    ...taskCommands(window, workspace),
    ...settings,
    state: () => workspace.state,
    runAction: (id) => menuBar.run(id),
    enableActions: (ids) => menuBar.enable(ids),
    showContextMenu: (titles, at) => showContextMenu(window, titles, at),
    openRecent: (file) => workspace.openRecent(file),
    forgetRecent: (file) => workspace.forgetRecent(file),

    activate: (id) => workspace.activate(workspace.anyTab(id) ?? null),
    close: (id) => workspace.close(workspace.anyTab(id)),
    cancel: (id) => workspace.anyTab(id)?.cancel(),
    resume: (id) => workspace.anyTab(id)?.analyse(),
    async locate(id, sought) {
      const request = await located(workspace.anyTab(id)?.request, sought);
      if (request) workspace.anyTab(id)?.analyse(request);
    },
    forgetLocated(id, kind, path) {
      const tab = workspace.anyTab(id);
      tab?.analyse(withoutLocated(tab.request, { kind, path }));
    },
    detachEventlog: (id) => workspace.tab(id)?.analyse({ eventlog: undefined }),
    connect,
    restartQueries(id) {
      workspace.tab(id)?.restartQueries();
      connect(id);
    },

    triage: (id) => workspace.triageTab(id)?.triage ?? null,
    openTriaged(id, file) {
      const tab = workspace.triageTab(id);
      const request = tab?.requestFor(file);
      if (request) workspace.open(request, tab?.sourceFolders);
    },

    compareWithTab: (id, earlier) => workspace.tab(id)?.compareWith(workspace.tab(earlier)?.request ?? null),
    async compareWithFile(id) {
      const [file] = await ask('Choose the earlier snapshot', ['openFile']);
      const tab = workspace.tab(id);
      // Both are of one program, so a file that was never open borrows the executable and libraries.
      if (file)
        tab?.compareWith(preferences.recall(file)?.request ?? { ...tab.request, file, eventlog: undefined });
    },
    async retryComparison(id, sought) {
      const baseline = workspace.tab(id)?.baseline;
      const request = sought ? await located(baseline, sought) : baseline;
      if (request) workspace.tab(id)?.compareWith(request);
    },
    swapComparison: (id) => workspace.swapComparison(workspace.tab(id)),
    stopComparing: (id) => workspace.tab(id)?.compareWith(null),

    async addSourceFolder(id) {
      const folders = await ask('Add a source folder', ['openDirectory', 'multiSelections']);
      workspace.tab(id)?.addSourceFolders(folders);
    },
    removeSourceFolder: (id, folder) =>
      workspace
        .tab(id)
        ?.changeSources(({ folders }) => ({ folders: folders.filter((kept) => kept !== folder) })),
    async addMapping(id, from) {
      const [to] = await ask(`Choose the folder that “${from}” stands for`, ['openDirectory']);
      if (!to) return;
      workspace.tab(id)?.changeSources(({ mappings }) => ({
        mappings: [...mappings.filter((mapping) => mapping.from !== from), { from, to }],
      }));
    },
    removeMapping: (id, from) =>
      workspace.tab(id)?.changeSources(({ mappings }) => ({
        mappings: mappings.filter((mapping) => mapping.from !== from),
      })),
    chooseSource: (id, key, path) =>
      readableTab(id, path).changeSources(({ choices }) => ({ choices: { ...choices, [key]: path } })),
    forgetSourceChoices: (id) => workspace.tab(id)?.changeSources(() => ({ choices: {} })),
    async openInEditor(id, position) {
      readableTab(id, position.path);
      const program = await editorProgram();
      if (!program) return;
      await startEditor(program, position).catch((cause: unknown) => {
        throw new Error(`${program} did not start. Pick another in Settings.`, { cause });
      });
    },
  };
}
