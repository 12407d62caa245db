import Sqlite from 'better-sqlite3';
import type { View } from './view.ts';

/** The columns of a table for a view. A costly one is generated, by the function `call`, when it is read. */
export const declaredColumns = ({ columns, key, numbering }: View, call: string): string[] =>
  Object.entries(columns).map(([name, { isCostly }]) => {
    if (isCostly) return `"${name}" AS ("${call}"(${key}))`;
    if (name === 'id' && numbering) return 'id TEXT';
    return `"${name}"${name === key ? ' INTEGER PRIMARY KEY' : ''}`;
  });

/** Whether SQLite, given empty tables, compiles a query to code that reads such a column. */
export function readsCostlyColumn(query: string, views: Record<string, View>): boolean {
  const MARK = 'costly column';
  const database = new Sqlite(':memory:');
  try {
    database.function(MARK, { deterministic: true }, (_: unknown) => null);
    for (const [name, view] of Object.entries(views))
      database.exec(`CREATE TABLE ${name} (${declaredColumns(view, MARK).join()})`);
    return database
      .prepare<[], { p4: unknown }>(`EXPLAIN ${query}`)
      .all()
      .some(({ p4 }) => p4 === `${MARK}(1)`);
  } catch (error) {
    // It names one of the console's own tables, and may read anything through that.
    if (error instanceof Sqlite.SqliteError) return true;
    throw error;
  } finally {
    database.close();
  }
}
