import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { Commands } from './commands.ts';
import type { Workspace } from './workspace.ts';

const SEPARATOR = { type: 'separator' } as const;

function fileMenu(workspace: Workspace, commands: Commands): MenuItemConstructorOptions[] {
  const recents = workspace.state.recents.map((file) => ({
    // A single ampersand would mark a shortcut key.
    label: file.replaceAll('&', '&&'),
    click: () => workspace.openRecent(file),
  }));
  return [
    { label: 'Open…', accelerator: 'CmdOrCtrl+O', click: () => void commands.chooseTraces() },
    { label: 'Open Recent', enabled: recents.length > 0, submenu: recents },
    { label: 'Open Sample', click: () => commands.openSample() },
    SEPARATOR,
    {
      label: 'Attach Eventlog…',
      click: () => void commands.locate(workspace.active?.id ?? 0, 'locate-eventlog'),
    },
    { label: 'Detach Eventlog', click: () => commands.detachEventlog(workspace.active?.id ?? 0) },
    SEPARATOR,
    { label: 'Choose Editor…', click: () => void commands.chooseEditor() },
    SEPARATOR,
    { label: 'New Tab', accelerator: 'CmdOrCtrl+T', click: () => workspace.activate(null) },
    { label: 'Close Tab', accelerator: 'CmdOrCtrl+W', click: () => workspace.close(workspace.active) },
    ...(process.platform === 'darwin' ? [] : [SEPARATOR, { role: 'quit' } as const]),
  ];
}

function viewMenu(workspace: Workspace): MenuItemConstructorOptions[] {
  return [
    { label: 'Next Tab', accelerator: 'Ctrl+Tab', click: () => workspace.activateNeighbour(1) },
    { label: 'Previous Tab', accelerator: 'Ctrl+Shift+Tab', click: () => workspace.activateNeighbour(-1) },
    SEPARATOR,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    SEPARATOR,
    { role: 'togglefullscreen' },
  ];
}

export function installMenu(workspace: Workspace, commands: Commands): void {
  const build = (): void =>
    Menu.setApplicationMenu(
      Menu.buildFromTemplate([
        ...(process.platform === 'darwin' ? [{ role: 'appMenu' } as const] : []),
        { label: '&File', submenu: fileMenu(workspace, commands) },
        { role: 'editMenu' },
        { label: '&View', submenu: viewMenu(workspace) },
      ]),
    );
  build();
  workspace.on('recents', build);
}
