// The column `value`, which is read from the original dump, and only for the rows and queries that need it.
import Sqlite from 'better-sqlite3';
import { lazy } from '../../../shared/util/lazy.ts';
import type { Contents } from '../../models/contents.ts';
import { ROOT } from '../../models/heap.ts';
import type { WholeValues } from '../../models/whole-values.ts';
import { edgeBetween } from '../derived/edges.ts';
import { readingOf, wholeValuesOf } from '../queries/heap/values.ts';
import type { TraceData } from '../trace-data.ts';
import type { View } from './view.ts';

const MAX_CHARACTERS = 2 ** 20;
/** Indirections seldom lead to others. */
const MAX_LINKS = 16;

export class ValueColumn {
  private readonly data: TraceData;
  private readonly values: () => WholeValues | string;
  private readonly contents: () => Contents | null;

  constructor(data: TraceData, contents: () => Contents | null) {
    this.data = data;
    this.values = lazy(() => wholeValuesOf(data, contents));
    this.contents = lazy(contents);
  }

  /** Why it is null in every row, if it is. */
  get note(): string | null {
    const values = this.values();
    return typeof values === 'string' ? `The column “value” is null, since ${values}` : null;
  }

  of(object: number): string | null {
    const { data } = this;
    const values = this.values();
    const address = data.cell('address', object);
    if (typeof values === 'string' || address === 0 || this.isPart(values, object)) return null;
    const reading = readingOf(data, values, object);
    if (!reading) return this.contents()?.preview(address, object) ?? null;
    const { text, hasMore } = reading.part(0, MAX_CHARACTERS);
    return hasMore || reading.hasGap ? `${text}…` : text;
  }

  /** Only a longer value leads to it, as to a String's tail. */
  private isPart(values: WholeValues, object: number): boolean {
    const { data } = this;
    if (!data.hasDominators) return false;
    for (let [part, links] = [object, 0]; part !== ROOT && links < MAX_LINKS; links++) {
      const whole = data.cell('dominator', part);
      const site = data.siteOf(whole);
      const isPartEdge = values.isPartEdge?.(site);
      if (isPartEdge) {
        const edge = edgeBetween(data, whole, part);
        return edge >= 0 && isPartEdge(data.cell('edgeLabel', edge));
      }
      if (values.roleOf(site) !== 'link') break;
      part = whole;
    }
    return false;
  }
}

/** The columns of a table for a view. A costly one is generated, by the function `call`, when it is read. */
export const declaredColumns = ({ columns, key }: View, call: string): string[] =>
  Object.entries(columns).map(([name, { isCostly }]) => {
    if (isCostly) return `"${name}" AS ("${call}"(${key}))`;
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
