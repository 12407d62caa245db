// How best to reach the rows of each reference. SQLite's planner decides, on empty tables with the indexes that
// the numbered views can stand in for.
import Sqlite from 'better-sqlite3';
import { redirected, type Reference } from './references.ts';
import type { View } from './view.ts';
import { sqlViews } from './views.ts';

export type Access =
  | { by: 'scan' }
  /** `range` goes through all numbers, but works out the rows of only those that pass. */
  | { by: 'key' | 'range'; column: string }
  | { by: 'group'; columns: string[] };

export const isById = (access: Access): boolean => access.by === 'key' && access.column === 'id';

/** What the planner is told. Only the proportions matter. */
const ROWS = { numbered: 10_000_000, other: 1000, forKey: 2, forGroup: 10_000 };

const columnList = (columns: string[]): string => columns.map((name) => `"${name}"`).join(', ');

function indexesOf({ key, numbering }: View): string[][] {
  const keys = [...(key ? [key] : []), ...Object.keys(numbering?.byObject ?? {})];
  if (numbering?.byId) keys.push('id');
  return [...keys.map((column) => [column]), ...(numbering?.groups ?? [])];
}

function rowsWithOneValue({ numbering }: View, columns: string[]): number {
  if (!numbering?.groups?.includes(columns)) return ROWS.forKey;
  // Nearly all objects are in one area.
  return columns[0] === 'area' ? ROWS.numbered : ROWS.forGroup;
}

function declare(database: Sqlite.Database, table: string, view: View): void {
  const rows = view.numbering ? ROWS.numbered : ROWS.other;
  const note = database.prepare('INSERT INTO sqlite_stat1 VALUES (?, ?, ?)');
  database.exec(`CREATE TABLE "${table}" (${columnList(Object.keys(view.columns))})`);
  note.run(table, null, String(rows));
  for (const columns of indexesOf(view)) {
    const name = `<${table}:${columns.join()}>`;
    const isKey = columns[0] === view.key;
    const each = isKey ? 1 : rowsWithOneValue(view, columns);
    database.exec(`CREATE ${isKey ? 'UNIQUE' : ''} INDEX "${name}" ON "${table}" (${columnList(columns)})`);
    // A large size keeps an index from being scanned only because it is narrower than its table.
    note.run(table, name, `${rows} ${columns.map(() => each).join(' ')} sz=1000`);
  }
}

function accessOf(table: string, { numbering }: View, steps: string[]): Access {
  const used = new Set(steps.flatMap((step) => new RegExp(`<${table}:(.*)`).exec(step)?.[1] ?? []));
  if (used.size !== 1) return { by: 'scan' };
  const [, list, condition] = /^([\w,]+)>(.*)/.exec([...used][0])!;
  const [column] = list.split(',');
  if (numbering?.groups?.some((group) => group.join() === list))
    return { by: 'group', columns: list.split(',') };
  if (condition.includes(`(${column}=?`)) return { by: 'key', column };
  return condition.includes('?') && numbering?.byObject[column] ? { by: 'range', column } : { by: 'scan' };
}

/**
 * Ids are looked up through a virtual table's parameter, which is not told the collation of a comparison. It also
 * has numeric affinity, so a decimal id stays a text only if it is quoted and alone: `OR` becomes `IN`, which converts.
 */
function canLookUpIds(query: string, lookups: number, areDecimal: boolean): boolean {
  if (/collate/i.test(query)) return false;
  if (!areDecimal) return true;
  return !/\b(in|or)\b/i.test(query) && (query.match(/\bid\s*=\s*'/gi)?.length ?? 0) >= lookups;
}

/** Throws if the query also reads a numbered view elsewhere, unless that is among `copied`. */
export function planAccess(
  query: string,
  references: Reference[],
  copied: Set<string>,
  hasDecimalIds: boolean,
): Access[] {
  const views = sqlViews();
  const tables = references.map((_, at) => `reference ${at}`);
  const database = new Sqlite(':memory:');
  try {
    database.exec('ANALYZE');
    for (const [name, view] of Object.entries(views))
      if (!view.numbering || copied.has(name)) declare(database, name, view);
    references.forEach(({ view }, at) => declare(database, tables[at], views[view]));
    database.exec('ANALYZE sqlite_schema');
    const steps = database
      .prepare<[], { detail: string }>(`EXPLAIN QUERY PLAN ${redirected(query, references, tables)}`)
      .all()
      .map(({ detail }) => detail);
    const planned = references.map(({ view }, at) => accessOf(tables[at], views[view], steps));
    const byId = planned.filter(isById);
    if (canLookUpIds(query, byId.length, hasDecimalIds)) return planned;
    return planned.map((access) => (isById(access) ? { by: 'scan' } : access));
  } finally {
    database.close();
  }
}
