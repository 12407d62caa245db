// Where a query reads a view. A pattern only proposes places: SQLite says which of them are what they seem.
import Sqlite, { type Database } from 'better-sqlite3';

export interface Reference {
  view: string;
  start: number;
  end: number;
  hasAlias: boolean;
}

/** Each place costs a few compilations of the query. */
const MAX_PLACES = 200;

/** The bytecode of a query, or why it has none. */
function compiled(database: Database, query: string): string {
  try {
    return JSON.stringify(database.prepare(`EXPLAIN ${query}`).raw().all());
  } catch (error) {
    if (error instanceof Sqlite.SqliteError) return error.message;
    throw error;
  }
}

/** A text, a comment, a column or a common table expression of the same name is none. */
export function referencesTo(views: string[], query: string, database: Database): Reference[] {
  const places = [...query.matchAll(new RegExp(`["'\`[]?\\b(${views.join('|')})\\b["'\`\\]]?`, 'gi'))];
  if (views.length === 0 || places.length > MAX_PLACES) return [];
  const program = compiled(database, query);
  return places.flatMap(({ 0: text, 1: name, index: start }) => {
    const end = start + text.length;
    const spelt = (other: string): string =>
      compiled(database, `${query.slice(0, start)} ${other} ${query.slice(end)}`);
    if (spelt('"no view"') !== 'no such table: no view') return [];
    if (spelt(`main.${text}`) !== program) return [];
    return [{ view: name.toLowerCase(), start, end, hasAlias: spelt(`${text} AS ${name}`) !== program }];
  });
}

/** The same query, with each reference reading the table at its index in `tables`, under the name that it had. */
export function redirected(query: string, references: Reference[], tables: string[]): string {
  return references.reduceRight(
    (text, { view, start, end, hasAlias }, at) =>
      `${text.slice(0, start)} "${tables[at]}" ${hasAlias ? '' : `AS ${view} `}${text.slice(end)}`,
    query,
  );
}
