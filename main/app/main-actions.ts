import { app, type BrowserWindow } from 'electron';
import { join } from 'node:path';
import type { MainAction } from '../../shared/desktop/actions.ts';
import type { Ask } from './ask.ts';
import type { Workspace } from './workspace.ts';

const ZOOM_STEP = 0.5;
const [LEAST_ZOOM, MOST_ZOOM] = [-3, 5];

function samplePath(): string {
  const assets = app.isPackaged ? process.resourcesPath : join(app.getAppPath(), 'assets');
  return join(assets, 'sample', 'shop.core.zst');
}

export function mainActions(
  { webContents }: BrowserWindow,
  workspace: Workspace,
  ask: Ask,
): Record<MainAction, () => unknown> {
  async function open(...question: Parameters<Ask>): Promise<void> {
    for (const file of await ask(...question)) workspace.open({ file });
  }
  function zoomTo(level: number): void {
    webContents.setZoomLevel(Math.max(LEAST_ZOOM, Math.min(level, MOST_ZOOM)));
  }
  return {
    open: () =>
      open('Open a dump, heap snapshot, profile, eventlog or shared trace', ['openFile', 'multiSelections']),
    'open-folder': () => open('Open a folder that “stillframe capture” made', ['openDirectory']),
    'triage-folder': () => open('Choose a folder of cores or minidumps', ['openDirectory']),
    'open-sample': () => workspace.open({ file: samplePath() }),
    'new-tab': () => workspace.activate(null),
    'close-tab': () => workspace.close(workspace.active),
    'next-tab': () => workspace.activateNeighbour(1),
    'previous-tab': () => workspace.activateNeighbour(-1),
    larger: () => zoomTo(webContents.getZoomLevel() + ZOOM_STEP),
    smaller: () => zoomTo(webContents.getZoomLevel() - ZOOM_STEP),
    'actual-size': () => zoomTo(0),
  };
}
