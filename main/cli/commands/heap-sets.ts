// `heap --by retainer-set`: what several holders share.
import type { Named, RetainerSetRow, TraceQueries } from '../../../shared/contract.ts';
import { list } from '../pages.ts';
import {
  bytesColumn,
  countColumn,
  nameCell,
  omittedLine,
  placeCell,
  placeFields,
  shareColumn,
} from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';
import type { Answer } from '../trace-command.ts';

/** A set takes a line for each retainer. The first has its figures. */
interface Row {
  set?: RetainerSetRow;
  name: Line;
  place: Line;
}

export function retainerSets(trace: TraceQueries, total: number, limit: number, text?: string): Answer {
  const sets = list(limit, (range) => trace.retainerSets({ ...range, text }));
  const { note } = trace.retainerSets({ offset: 0, limit: 0 });
  const columns: Column<Row>[] = [
    bytesColumn('Bytes', ({ set }) => set?.bytes ?? null),
    shareColumn(total, ({ set }) => set?.bytes ?? null),
    countColumn('Objects', ({ set }) => set?.count ?? null),
    { title: 'Retainers', cell: ({ name }) => name },
    { cell: ({ place }) => place },
    { title: 'Mostly', cell: ({ set }) => [dim(set?.types.at(0)?.name ?? '')] },
  ];
  return {
    json: () => ({ note, rows: sets.rows.map(setJson) }),
    *text(): Generator<Line> {
      yield* table(columns, sets.rows.flatMap(rowsOf));
      if (sets.total === 0) yield ['Nothing matches.'];
      yield* omittedLine(sets.omitted);
      if (note !== null) yield* [[], ...wrap([], [note])];
    },
  };
}

function rowsOf(set: RetainerSetRow): Row[] {
  if (set.merged || set.retainers.length === 0) return [{ set, name: [set.name], place: [] }];
  return set.retainers.map((retainer, at) => ({
    set: at === 0 ? set : undefined,
    name: [dim(at === 0 ? '' : '+ '), ...nameCell(retainer)],
    place: placeCell(retainer),
  }));
}

function setJson({ name, count, bytes, merged, retainers, types }: RetainerSetRow): object {
  const retainerJson = (retainer: Named): object => ({ name: retainer.fullName, ...placeFields(retainer) });
  return { name, count, bytes, retained: null, merged, retainers: retainers.map(retainerJson), types };
}
