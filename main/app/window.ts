import { createBirpc } from 'birpc';
import { BrowserWindow, nativeTheme, screen } from 'electron';
import { join } from 'node:path';
import type { DesktopCommands, DesktopEvents } from '../../shared/desktop/commands.ts';
import { CHANNELS } from './channels.ts';
import { listen } from './ipc.ts';
import type { MenuBar } from './menu.ts';
import type { Preferences } from './preferences.ts';
import { PAGE_URL, SAFE_PAGE } from './security.ts';
import type { Workspace } from './workspace.ts';

/** As it was when it last closed, as far as the screens of today allow. */
export function createWindow(preferences: Preferences): BrowserWindow {
  nativeTheme.themeSource = preferences.settings.theme;
  const last = preferences.window;
  const room = (last ? screen.getDisplayMatching(last.bounds) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min(last?.bounds.width ?? 1440, room.width);
  const height = Math.min(last?.bounds.height ?? 860, room.height);
  const window = new BrowserWindow({
    width,
    height,
    ...(last && {
      x: Math.max(room.x, Math.min(last.bounds.x, room.x + room.width - width)),
      y: Math.max(room.y, Math.min(last.bounds.y, room.y + room.height - height)),
    }),
    minWidth: Math.min(800, room.width),
    minHeight: Math.min(480, room.height),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181f' : '#ffffff',
    webPreferences: { ...SAFE_PAGE, preload: join(import.meta.dirname, '..', 'preload', 'preload.cjs') },
  });
  if (last?.isMaximized) window.maximize();
  window.on('close', () => {
    preferences.change({ window: { bounds: window.getNormalBounds(), isMaximized: window.isMaximized() } });
    // The sizes of panes are in the page's storage.
    window.webContents.session.flushStorageData();
  });
  return window;
}

/** Loads the page, answers its commands and keeps it told of the workspace. */
export function showWorkspace(
  window: BrowserWindow,
  workspace: Workspace,
  menuBar: MenuBar,
  commands: DesktopCommands,
): void {
  const { webContents } = window;
  const page = createBirpc<DesktopEvents, DesktopCommands>(commands, {
    post: (message) => void (webContents.isDestroyed() || webContents.send(CHANNELS.rpc, message)),
    on: (listener) => listen(webContents, CHANNELS.rpc, listener),
    eventNames: ['stateChanged', 'actionChosen'],
  });
  workspace.on('change', () => void page.stateChanged(workspace.state));
  menuBar.on('action', (id) => void page.actionChosen(id));
  listen(webContents, CHANNELS.dropped, (files) => {
    for (const file of files) workspace.open({ file });
  });
  // The tabs live in this process, so a fresh page shows them all again.
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (!['crashed', 'oom', 'killed'].includes(reason)) return;
    setImmediate(() => webContents.isDestroyed() || webContents.reload());
  });
  void window.loadURL(PAGE_URL);
}
