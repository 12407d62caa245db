import type { Command } from 'commander';
import type { Cell } from '../../../shared/exports/formats.ts';
import { sqlColumns } from '../../engine/sql/views.ts';
import { addTraceOptions, ALL, parseLimit, type TraceOptions } from '../options.ts';
import { table } from '../print/table.ts';
import { dim, type Line } from '../print/text.ts';
import { printAnswer, withTrace } from '../trace-command.ts';

/** An error among the first rows then leaves no half-written answer. */
const ROWS_READ_AHEAD = 100_000;

/** Characters of a cell in a table. */
const MAX_CELL = 500;

const viewsHelp = (): string[] =>
  Object.entries(sqlColumns()).map(([view, columns]) => `  ${view}(${columns.join(', ')})`);

export function addSqlCommand(program: Command): void {
  const command = program
    .command('sql')
    .description('ask anything else, in read-only SQL')
    .argument('<FILE>', 'a snapshot, profile or shared trace')
    .argument('<QUERY>', 'one SELECT, in SQLite’s dialect')
    .option('--limit <N>', 'rows to show (default: all)', parseLimit)
    .addHelpText('after', () => `\nViews:\n${viewsHelp().join('\n')}`);
  addTraceOptions(command).action(async (file: string, query: string) => {
    const { stageForQuery } = await import('../../engine/sql/stage.ts');
    const options = command.optsWithGlobals<TraceOptions & { limit?: number }>();
    return withTrace(file, stageForQuery(query), options, async (trace) => {
      const { SqlConsole } = await import('../../engine/sql/console.ts');
      const {
        columns,
        notes,
        rows: found,
      } = new SqlConsole(trace.own.data, trace, () => trace.own.contents()).run(query);
      const rest = found.take(options.limit ?? ALL);
      const first: Cell[][] = [];
      for (let next = rest.next(); !next.done; next = rest.next())
        if (first.push(next.value) === ROWS_READ_AHEAD) break;
      const rows = [first, rest].values().flatMap((part) => part);
      await printAnswer(file, trace, options, () => ({
        warnings: notes,
        json: () => ({ columns, rows }),
        text: () => (first.length > 0 ? rowsText(columns, first[0], rows) : [['No rows.']]),
      }));
    });
  });
}

function cell(value: Cell): Line {
  if (value === null) return [dim('null')];
  const text = String(value);
  if (text.length <= MAX_CELL) return [text];
  return [text.slice(0, MAX_CELL).replace(/[\ud800-\udbff]$/, ''), dim('… (cut; --json has the rest)')];
}

function rowsText(columns: string[], example: Cell[], rows: Iterable<Cell[]>): Iterable<Line> {
  return table(
    columns.map((title, at) => ({
      title,
      figure: typeof example[at] === 'number',
      cell: (row: Cell[]) => cell(row[at]),
    })),
    rows,
  );
}
