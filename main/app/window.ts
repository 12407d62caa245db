import { createBirpc } from 'birpc';
import { BrowserWindow, nativeTheme, screen } from 'electron';
import { join } from 'node:path';
import type { DesktopCommands, DesktopEvents } from '../../shared/desktop.ts';
import { CHANNELS } from './channels.ts';
import { listen } from './ipc.ts';
import { PAGE_URL, SAFE_PAGE } from './security.ts';
import type { Workspace } from './workspace.ts';

export function createWindow(): BrowserWindow {
  const room = screen.getPrimaryDisplay().workAreaSize;
  return new BrowserWindow({
    width: Math.min(1440, room.width),
    height: Math.min(860, room.height),
    minWidth: Math.min(800, room.width),
    minHeight: Math.min(480, room.height),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181f' : '#ffffff',
    webPreferences: { ...SAFE_PAGE, preload: join(import.meta.dirname, '..', 'preload', 'preload.cjs') },
  });
}

/** Loads the page, answers its commands and keeps it told of the workspace. */
export function showWorkspace(window: BrowserWindow, workspace: Workspace, commands: DesktopCommands): void {
  const { webContents } = window;
  const page = createBirpc<DesktopEvents, DesktopCommands>(commands, {
    post: (message) => void (webContents.isDestroyed() || webContents.send(CHANNELS.rpc, message)),
    on: (listener) => listen(webContents, CHANNELS.rpc, listener),
    eventNames: ['stateChanged'],
  });
  workspace.on('change', () => void page.stateChanged(workspace.state));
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
