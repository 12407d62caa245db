import type { TraceQueries } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import type { SourceLocation } from '../../../shared/source/location.ts';
import { MISFIT, spanFits } from '../../../shared/source/span.ts';
import { type Line, dim, widthOf, yellow } from './text.ts';

const TAB_STOP = 8;
const MAX_LINES = 3;
const MAX_COLUMNS = 110;
/** How much stays in view before a span that starts far to the right. */
const LEAD_COLUMNS = 30;
const MARGIN = ' '.repeat(6);

/** The source at a location with its span underlined. Nothing if the file is not to be found. */
export function* excerpt(
  trace: Pick<TraceQueries, 'source'>,
  location: SourceLocation | null,
): Generator<Line> {
  if (location === null) return;
  const lookup = trace.source(location);
  if (lookup.status === 'found') {
    const lines = lookup.text.split('\n', location.endLine);
    // A shared trace can have only the start of a long span.
    const isCut = lookup.lines !== undefined && location.endLine > lookup.lines[1];
    if (isCut || spanFits(location, (line) => lines[line - 1])) yield* underlined(lookup.text, location);
    else yield [MARGIN, dim(`${lookup.path}: ${MISFIT}`)];
  }
  if (lookup.status === 'ambiguous') {
    const files = plural(lookup.candidates.length, 'file');
    yield [
      MARGIN,
      dim(`${files} could be ${location.file}, such as ${lookup.candidates[0]}. Choose with --map.`),
    ];
  }
}

function* underlined(text: string, { line, column, endLine, endColumn }: SourceLocation): Generator<Line> {
  const last = Math.min(endLine, line + MAX_LINES - 1);
  const rows = text
    .split('\n', last)
    .slice(line - 1)
    .map(columnsOf);
  const indents = rows.map((row) => row.findIndex((character) => character !== ' '));
  const indent = Math.min(...indents.filter((spaces) => spaces >= 0));
  const start = (column ?? 1) - 1;
  const gutter = (label: string | number): Line => [
    MARGIN,
    dim(`${String(label).padStart(String(last).length)} │ `),
  ];

  for (const [at, row] of rows.entries()) {
    const from = Math.max(indents[at], at === 0 ? start : 0);
    // Each line is cut by itself, and only if it is too long to show whole.
    const isFarRight = row.length - indent > MAX_COLUMNS && from - indent > MAX_COLUMNS - LEAD_COLUMNS;
    const left = isFarRight ? Math.min(from - LEAD_COLUMNS, row.length - MAX_COLUMNS) : indent;
    const cut = isFarRight ? '…' : '';
    const part = (first: number, end: number): string =>
      row.slice(Math.max(first, left), Math.min(end, left + MAX_COLUMNS)).join('');
    const to = line + at === endLine ? (endColumn ?? row.length) : row.length;
    yield [
      ...gutter(line + at),
      dim(cut),
      part(0, row.length),
      dim(row.length > left + MAX_COLUMNS ? '…' : ''),
    ];
    const marks = '^'.repeat(widthOf([part(from, to)]));
    // The two ends say it all, and are easier to read.
    if (marks && (at === 0 || line + at === endLine))
      yield [...gutter(''), ' '.repeat(widthOf([cut, part(0, from)])), yellow(marks)];
  }
  if (endLine > last && rows.length > 0) yield [...gutter(''), dim(`… to line ${endLine}`)];
}

/** One entry for each column as GHC counts them: code points, with tabs widened to their stops. */
function columnsOf(line: string): string[] {
  const columns: string[] = [];
  for (const character of line) {
    if (character !== '\t') columns.push(character);
    else columns.push(...' '.repeat(TAB_STOP - (columns.length % TAB_STOP)));
  }
  return columns;
}
