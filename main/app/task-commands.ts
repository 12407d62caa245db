import { type BrowserWindow, dialog } from 'electron';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { TaskCommands } from '../../shared/desktop/notes.ts';
import { EXPORT_FORMATS } from '../../shared/exports/formats.ts';
import type { Workspace } from './workspace.ts';

/** What compression and earlier exports added to a name. */
const ENDINGS = /(\.(gz|zst|xz|lz4|stillframe))+$/i;

export function taskCommands(window: BrowserWindow, workspace: Workspace): TaskCommands {
  async function askWhere(
    input: string,
    { extension, title }: { extension: string; title: string },
  ): Promise<string | null> {
    const stem = input.replace(ENDINGS, '');
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      defaultPath: stem + extension === input ? `${stem}-reply${extension}` : stem + extension,
      filters: [{ name: title, extensions: [extension.slice(extension.lastIndexOf('.') + 1)] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    if (canceled || !filePath) return null;
    if (filePath.toLowerCase().endsWith(extension)) return filePath;
    // The dialog asked about replacing the name as typed, not this one.
    if (existsSync(filePath + extension))
      throw new Error(`${filePath}${extension} exists. Type that name in full to replace it.`);
    return filePath + extension;
  }

  return {
    async exportTrace(id, order) {
      const input = workspace.tab(id)?.request.file;
      const file = input && (await askWhere(input, EXPORT_FORMATS[order.format]));
      const tab = workspace.tab(id);
      if (!file || !tab?.stored) return null;
      const outcome = await tab.exporter.run(tab.stored, (task) =>
        task.exportTrace(order, file, tab.sourceSettings, tab.baselinePath),
      );
      if (outcome === null) return null;
      tab.exporter.stop();
      return { file, bytes: (await stat(file)).size };
    },
    cancelExport: (id) => workspace.tab(id)?.exporter.stop(),
    async runSql(id, query) {
      const tab = workspace.tab(id);
      return tab?.stored
        ? await tab.sql.run(tab.stored, (task) => task.runSql(query, tab.sourceSettings))
        : null;
    },
    cancelSql: (id) => workspace.tab(id)?.sql.stop(),
    async searchValues(id, text) {
      const tab = workspace.tab(id);
      return tab?.stored
        ? await tab.valueSearch.run(tab.stored, (task) => task.searchValues(text, tab.sourceSettings))
        : null;
    },
    cancelValueSearch: (id) => workspace.tab(id)?.valueSearch.stop(),
    async saveValue(id, object) {
      const input = workspace.tab(id)?.request.file;
      if (!input) return null;
      // A value can be a file of any kind, so its name is taken as it is typed.
      const { canceled, filePath: file } = await dialog.showSaveDialog(window, {
        defaultPath: `${input.replace(ENDINGS, '')}-value.txt`,
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      });
      const tab = workspace.tab(id);
      if (canceled || !file || !tab?.stored) return null;
      const saved = await tab.exporter.run(tab.stored, (task) => task.saveValue(object, file));
      if (saved === null) return null;
      tab.exporter.stop();
      return { ...saved, file };
    },
  };
}
