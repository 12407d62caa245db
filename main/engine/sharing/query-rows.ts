// The rows of a user's query, made fit to leave. The query runs on the trace as its owner sees it, so the rows are
// those that were shown. But SQL can make any text of a value, so each text has to be vouched for.
import type { Cell } from '../../../shared/exports/formats.ts';
import { InputError } from '../../../shared/input/problems.ts';
import type { SqlRows } from '../sql/console.ts';
import { type PrivateNames, WITHHELD } from './private-names.ts';

const ID = /^(?:\d+|0x[\da-f]+)$/;

/** An object's value can pass for a name, and SQL can make a number of it, so nothing made of one is vouched for. */
export function withoutValues(found: SqlRows, query: string): SqlRows {
  const { readsValues, classes, rows } = found;
  if (!readsValues) return found;
  // A column of a compound query or of a recursion has the class of only one of its sources.
  if (classes.includes(null) || /\bunion\b/i.test(query))
    throw new InputError(
      'the query reads the values of objects, which exports leave out, and may work out a column from them. Add values to save the rows as they are shown.',
    );
  const withheld = (cell: Cell, at: number): Cell =>
    classes[at] === 'value' && cell !== null ? WITHHELD : cell;
  return { ...found, rows: rows.map((cells) => cells.map(withheld)) };
}

/** `redacted` runs the same query on the trace that may leave. It is called only if some text needs that. */
export function* sharedRows(
  { columns, classes, rows }: SqlRows,
  names: PrivateNames,
  redacted: () => SqlRows,
): Generator<Cell[]> {
  let twins: SqlRows['rows'] | undefined;
  let [row, twinsRead, twin] = [0, 0, [] as Cell[]];
  const twinCell = (at: number): Cell | undefined => {
    twins ??= redacted().rows;
    for (; twinsRead <= row; twinsRead++) twin = (twins.next().value as Cell[] | undefined) ?? [];
    return twin.at(at);
  };
  const shared = (cell: Cell, at: number): Cell => {
    if (typeof cell !== 'string') return cell;
    if (cell === WITHHELD) return cell;
    if (classes[at] === 'structure' && ID.test(cell)) return cell;
    const vouched = names.vouched(cell);
    if (vouched !== null) return vouched;
    const candidate = names.name(cell);
    if (candidate === twinCell(at)) return candidate;
    if (classes[at] !== null) return WITHHELD;
    throw new InputError(
      `the query works out its column “${columns[at]}” in a way that may use values or private names, which exports leave out. Add values to save the rows as they are shown.`,
    );
  };
  try {
    for (const cells of rows) {
      yield cells.map(shared);
      row++;
    }
  } finally {
    twins?.return?.();
  }
}
