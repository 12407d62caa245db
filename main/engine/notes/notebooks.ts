import { NotesDatabase, notesRevision } from '../../store/notes/database.ts';
import { EditRuns } from '../../store/notes/history.ts';
import { Notebook } from '../../store/notes/notebook.ts';

export { EditRuns, Notebook, NotesDatabase, notesRevision };

/** Lends the library's notes. */
export function withNotes<T>(use: (database: NotesDatabase) => T): T {
  const database = new NotesDatabase();
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** Lends the notes on the input with this fingerprint. */
export function withNotebook<T>(
  fingerprint: string,
  use: (notebook: Notebook, database: NotesDatabase) => T,
): T {
  return withNotes((database) => use(new Notebook(database, fingerprint), database));
}
