import { NotesDatabase } from '../../store/notes/database.ts';
import { Notebook } from '../../store/notes/notebook.ts';

export { Notebook, NotesDatabase };

/** Lends the notes on the input with this fingerprint. */
export function withNotebook<T>(
  fingerprint: string,
  use: (notebook: Notebook, database: NotesDatabase) => T,
): T {
  const database = new NotesDatabase();
  try {
    return use(new Notebook(database, fingerprint), database);
  } finally {
    database.close();
  }
}
