import { type BrowserWindow, clipboard, dialog, shell } from 'electron';
import { basename, dirname } from 'node:path';
import type { NoteCommands } from '../../shared/desktop-notes.ts';
import type { TraceIdentity } from '../../shared/ingest.ts';
import { lazy } from '../../shared/lazy.ts';
import { MAX_AUTHOR_CHARACTERS } from '../../shared/notes.ts';
import { authorName } from '../engine/notes/author.ts';
import { mergeNotes } from '../engine/notes/merging.ts';
import { Notebook, NotesDatabase } from '../engine/notes/notebooks.ts';
import { startIngest } from './processes/supervise.ts';
import type { Workspace } from './workspace.ts';

/** How soon the window shows what the command line wrote. */
const POLL_MS = 1000;

/** Opening a shared trace is what puts its notes in the library. */
function identityOf(file: string): Promise<TraceIdentity> {
  return new Promise((resolve, reject) => {
    startIngest({ request: { file }, through: 'threads' }, (report) => {
      if (report.kind === 'stage') resolve(report.identity);
      else if (report.kind === 'failed') reject(new Error(report.problem.message));
    });
  });
}

export function noteCommands(window: BrowserWindow, workspace: Workspace): NoteCommands {
  const database = lazy(() => {
    const opened = new NotesDatabase();
    let seen = opened.outsideRevision;
    setInterval(() => {
      try {
        if (seen !== (seen = opened.outsideRevision)) workspace.notesChanged();
      } catch {
        // The next save says what is wrong.
      }
    }, POLL_MS).unref();
    return opened;
  });

  /** By tab. The last keystrokes can arrive after their tab has closed. */
  const identities = new Map<number, TraceIdentity>();

  function notebookOf(tab: number): Notebook {
    const identity = workspace.tab(tab)?.identity ?? identities.get(tab);
    if (!identity) throw new Error('The trace is no longer open.');
    identities.set(tab, identity);
    return new Notebook(database(), identity.fingerprint);
  }

  function changing<Result>(change: () => Result): Result {
    const result = change();
    workspace.notesChanged();
    return result;
  }

  return {
    notes: (tab) => ({ notes: notebookOf(tab).list(), author: authorName(database()) }),
    addNote: (tab, draft) => changing(() => notebookOf(tab).add(draft, authorName(database()))),
    editNote: (tab, id, text, replaces) =>
      changing(() => notebookOf(tab).edit(id, text, authorName(database()), replaces)),
    setNoteDeleted: (tab, id, isDeleted) => changing(() => notebookOf(tab).setDeleted(id, isDeleted)),
    setAuthor: (name) =>
      changing(() => database().setSetting('author', name.trim().slice(0, MAX_AUTHOR_CHARACTERS))),
    async mergeNotes(id) {
      const tab = workspace.tab(id);
      const own = tab?.identity;
      if (!own) return null;
      const title = 'Choose the copy that came back';
      const {
        filePaths: [file],
      } = await dialog.showOpenDialog(window, {
        title,
        message: title,
        defaultPath: dirname(tab.request.file),
        properties: ['openFile'],
      });
      if (!file) return null;
      try {
        const other = await identityOf(file);
        return changing(() => mergeNotes(database(), own, other));
      } catch (cause) {
        throw new Error(`${basename(file)}: ${(cause as Error).message}`, { cause });
      }
    },
    async openLink(text) {
      const url = URL.parse(text);
      if (!url || !['http:', 'https:'].includes(url.protocol)) return;
      const { response } = await dialog.showMessageBox(window, {
        message: `Open ${url.host} in your browser?`,
        detail: url.href,
        buttons: ['Cancel', 'Open'],
        cancelId: 0,
      });
      if (response === 1) await shell.openExternal(url.href);
    },
    copyText: (text) => void clipboard.writeText(text),
  };
}
