import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import { dirname } from 'node:path';
import type { Workspace } from './workspace.ts';

/** Resolves to what the user picks, which may be nothing. */
export type Ask = (title: string, properties: OpenDialogOptions['properties']) => Promise<string[]>;

/** Its dialogs start beside the trace that is on show. */
export function asker(window: BrowserWindow, workspace: Workspace): Ask {
  return async (title, properties) => {
    const defaultPath = workspace.active ? dirname(workspace.active.request.file) : undefined;
    return (await dialog.showOpenDialog(window, { title, message: title, properties, defaultPath }))
      .filePaths;
  };
}
