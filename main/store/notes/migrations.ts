import type { Database } from 'better-sqlite3';
import type { History } from './history.ts';
import { fromVersion1 } from './version-1.ts';

/** "StFn". */
const APPLICATION_ID = 0x5374466e;

interface OldRow {
  fingerprint: string;
  id: string;
  text: string;
  edited: string;
  edits: string;
  rivalOf: string | null;
}

function toVersion1(database: Database): void {
  database.exec(
    `CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
     CREATE TABLE traces (fingerprint TEXT PRIMARY KEY, copy TEXT NOT NULL) STRICT;
     CREATE TABLE notes (
       fingerprint TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL, anchor TEXT NOT NULL, view TEXT,
       author TEXT NOT NULL, created TEXT NOT NULL, editor TEXT NOT NULL, edited TEXT NOT NULL,
       edits TEXT NOT NULL, rival_of TEXT, is_deleted INTEGER NOT NULL, PRIMARY KEY (fingerprint, id)
     ) STRICT;
     PRAGMA application_id = ${APPLICATION_ID};`,
  );
}

/** `catalogue.ts` explains the new tables. */
function toVersion2(database: Database): void {
  database.exec(
    `DROP TABLE traces;
     ALTER TABLE notes ADD reply_to TEXT;
     ALTER TABLE notes ADD toggled TEXT NOT NULL DEFAULT '';
     CREATE TABLE aliases (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL) STRICT;
     CREATE TABLE contents (
       fingerprint TEXT PRIMARY KEY, file TEXT NOT NULL, size INTEGER NOT NULL, ends TEXT NOT NULL
     ) STRICT;
     CREATE TABLE heirs (heir TEXT NOT NULL, earlier TEXT NOT NULL, PRIMARY KEY (heir, earlier)) STRICT;
     CREATE TABLE marks (fingerprint TEXT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (fingerprint, mark)) STRICT;
     INSERT INTO marks SELECT DISTINCT fingerprint, 'version-1' FROM notes;`,
  );
  const select = 'SELECT fingerprint, id, text, edited, edits, rival_of AS rivalOf FROM notes';
  const rows = (database.prepare(select).all() as OldRow[]).map((row) => ({
    ...row,
    edits: JSON.parse(row.edits) as History,
  }));
  const update = database.prepare(
    'UPDATE notes SET edits = ?, rival_of = ? WHERE fingerprint = ? AND id = ?',
  );
  for (const [fingerprint, notes] of Map.groupBy(rows, (row) => row.fingerprint))
    for (const { id, edits, rivalOf } of fromVersion1(notes))
      update.run(JSON.stringify(edits), rivalOf, fingerprint, id);
  // Swapping files twice gave a note its own text as another version.
  database.exec(
    `DELETE FROM notes AS twin WHERE rival_of IS NOT NULL AND EXISTS (
       SELECT 1 FROM notes WHERE fingerprint = twin.fingerprint AND id = twin.rival_of AND text = twin.text
         AND NOT is_deleted)`,
  );
}

/** Entry `n` brings version `n` to the next. One that has been released never changes. */
export const MIGRATIONS = [toVersion1, toVersion2];
