import type { HeapArea, ValueHit } from '../../../shared/contract.ts';
import { dotControls } from '../../../shared/text/controls.ts';
import { plural } from '../../../shared/text/format.ts';
import { findType } from '../find.ts';
import type { TraceOptions } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import { bytesColumn, nameCell, omittedLine, placeCell } from '../print/cells.ts';
import { ProgressLine } from '../print/progress.ts';
import { type Column, table } from '../print/table.ts';
import { bold, dim, type Line } from '../print/text.ts';
import { printAnswer, requireHeap, withTrace } from '../trace-command.ts';

export interface ContainingOptions {
  containing: string;
  type?: string;
  area?: HeapArea;
  limit: number;
}

const COLUMNS: Column<ValueHit>[] = [
  bytesColumn('Retained', ({ retained }) => retained),
  { title: 'Id', cell: ({ id }) => [dim(id)] },
  { title: 'Object', cell: nameCell },
  {
    title: 'Match',
    cell: ({ match }) => [dotControls(match.before), bold(match.text), dotControls(match.after)],
  },
  {
    title: 'Held by',
    cell: ({ holder }) =>
      holder ? [...nameCell(holder), dim(`${holder.edge ? ` · ${holder.edge}` : ''} · ${holder.id}`)] : [],
  },
  { cell: ({ holder }) => (holder ? placeCell(holder) : []) },
];

export function printContaining(
  file: string,
  options: ContainingOptions & TraceOptions,
  objectJson: (hit: ValueHit) => object,
): Promise<void> {
  return withTrace(file, 'paths', options, async (trace) => {
    requireHeap(trace);
    const { searchValues } = await import('../../engine/values/search.ts');
    const type = options.type === undefined ? undefined : findType(trace, options.type, options.area);
    const search = searchValues(trace.own, options.containing, type?.subject);
    const progress = new ProgressLine();
    try {
      for (const fraction of search.steps) progress.show({ phase: 'Searching values', fraction });
    } finally {
      progress.clear();
    }
    const hits = list(options.limit, (range) => search.hits(range));
    await printAnswer(file, trace, options, () => ({
      warnings: search.notes(),
      json: () => ({
        count: hits.total,
        objects: hits.rows.map((hit) => ({ ...objectJson(hit), match: hit.match, holder: holderJson(hit) })),
      }),
      text: () => hitsText(hits, `${type ? `of type ${type.fullName} ` : ''}with “${options.containing}”`),
    }));
  });
}

const holderJson = ({ holder }: ValueHit): object | null =>
  holder && { id: holder.id, type: holder.type, edge: holder.edge };

function* hitsText(hits: Listing<ValueHit>, what: string): Generator<Line> {
  if (hits.total === 0) {
    yield [`No value ${what} was found. Case matters.`];
    return;
  }
  yield [`${plural(hits.total, 'value')} ${what}`];
  yield [];
  yield* table(COLUMNS, hits.rows);
  yield* omittedLine(hits.omitted);
  yield* [[], [dim('"stillframe retainers FILE --id ID" says why one is alive.')]];
}
