import { type BrowserWindow, clipboard, dialog, shell } from 'electron';
import { basename, dirname } from 'node:path';
import type { NoteCommands } from '../../shared/desktop/notes.ts';
import type { TraceIdentity } from '../../shared/input/ingest.ts';
import { MAX_AUTHOR_CHARACTERS } from '../../shared/notes/notes.ts';
import { authorName } from '../engine/notes/author.ts';
import { hasUnproven, recordContent } from '../engine/notes/finding.ts';
import { isProvisional } from '../engine/notes/identity.ts';
import { mergeIntoOriginal, mergeNotes, mergeOffer } from '../engine/notes/merging.ts';
import {
  EditRuns,
  Notebook,
  type NotesDatabase,
  notesRevision,
  withNotes,
} from '../engine/notes/notebooks.ts';
import { forkCallable, kill } from './processes/fork.ts';
import type { LibraryFunctions } from './processes/messages.ts';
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

/** In a process of its own, since it can take as long as reading the dump. */
async function settle(identity: TraceIdentity): Promise<void> {
  if (!isProvisional(withNotes((database) => new Notebook(database, identity.fingerprint).fingerprint)))
    return;
  const { child, functions } = forkCallable<LibraryFunctions>('library-process.js', 'Stillframe notes');
  await functions.settle(identity).finally(() => kill(child));
}

export function noteCommands(window: BrowserWindow, workspace: Workspace): NoteCommands {
  const runs = new EditRuns();
  /** By tab. The last keystrokes can arrive after their tab has closed. */
  const identities = new Map<number, TraceIdentity>();
  /** By fingerprint. */
  const settling = new Set<string>();
  let seen: string | null = null;

  setInterval(() => {
    try {
      if (seen !== null && seen !== (seen = notesRevision())) workspace.notesChanged();
    } catch {
      // The next save says what is wrong.
    }
  }, POLL_MS).unref();

  /** The file is opened afresh each time, since a backup may have been put in its place. */
  function inTab<Result>(
    tab: number,
    use: (notebook: Notebook, database: NotesDatabase, identity: TraceIdentity) => Result,
  ): Result {
    const identity = workspace.tab(tab)?.identity ?? identities.get(tab);
    if (!identity) throw new Error('The trace is no longer open.');
    identities.set(tab, identity);
    return withNotes((database) => {
      seen ??= notesRevision();
      return use(new Notebook(database, identity.fingerprint, runs), database, identity);
    });
  }

  function changing<Result>(change: () => Result): Result {
    const result = change();
    seen = notesRevision();
    workspace.notesChanged();
    return result;
  }

  /** No note waits for it. If it fails, the next opening does it. */
  function settleMeanwhile(identity: TraceIdentity): void {
    if (settling.has(identity.fingerprint)) return;
    settling.add(identity.fingerprint);
    settle(identity)
      .catch(console.error)
      .finally(() => settling.delete(identity.fingerprint));
  }

  return {
    notes: (tab) =>
      inTab(tab, (notebook, database, identity) => ({
        notes: notebook.list(),
        author: authorName(database),
        offer: mergeOffer(database, identity),
        hasUnproven: hasUnproven(database, identity.fingerprint),
      })),
    addNote: (tab, draft) =>
      changing(() =>
        inTab(tab, (notebook, database, identity) => {
          const author = authorName(database);
          const note = database.write(() => {
            recordContent(database, identity);
            return notebook.add(draft, author);
          });
          settleMeanwhile(identity);
          return note;
        }),
      ),
    editNote: (tab, id, text, replaces) =>
      changing(() =>
        inTab(tab, (notebook, database) => notebook.edit(id, text, authorName(database), replaces)),
      ),
    setNoteDeleted: (tab, id, isDeleted) =>
      changing(() => inTab(tab, (notebook) => notebook.setDeleted(id, isDeleted))),
    setAuthor: (name) =>
      changing(() =>
        withNotes((database) => database.setSetting('author', name.trim().slice(0, MAX_AUTHOR_CHARACTERS))),
      ),
    mergeIntoOriginal: (tab) =>
      changing(() => inTab(tab, (_, database, identity) => mergeIntoOriginal(database, identity))),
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
        await settle(own);
        const before = inTab(id, (notebook) => notebook.list());
        const other = await identityOf(file);
        await settle(other);
        return changing(() => withNotes((database) => mergeNotes(database, own, other, before)));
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
