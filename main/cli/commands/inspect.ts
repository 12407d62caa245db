import type { Command } from 'commander';
import type { HeapObject, Local, Reference, Thread, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, formatCount } from '../../../shared/text/format.ts';
import { localName } from '../../../shared/text/variables.ts';
import { findObjectOrThread } from '../find.ts';
import { ALL, parseLimit } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import { bytesColumn, nameCell, omittedLine, placeCell, retainedText } from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { localLines } from '../print/locals.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim } from '../print/text.ts';
import { type Answer, answerOnHeap } from '../trace-command.ts';
import { addValueOptions, giveValue, type ValueOptions } from './inspect-value.ts';
import { objectJson } from './objects.ts';

const COLUMNS: Column<Reference>[] = [
  { figure: true, cell: ({ label, weak }) => [dim(weak ? `${label} (weak)` : label)] },
  { title: 'Id', cell: ({ object }) => (object && object.id !== object.name ? [dim(object.id)] : []) },
  bytesColumn('Retained', ({ object }) => object?.retained ?? null),
  { title: 'Object', cell: ({ object }) => (object ? nameCell(object) : []) },
  { cell: ({ object }) => (object ? placeCell(object) : []) },
  {
    title: 'Value',
    cell: ({ object, preview }) => (preview === null || preview === object?.name ? [] : [preview]),
  },
];

export function addInspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('one object: its value, its fields and what refers to it')
    .option('--limit <N>', 'fields and referrers to show, 0 for all', parseLimit, 20);
  addValueOptions(command);
  answerOnHeap<{ limit: number } & ValueOptions>(
    command,
    'paths',
    (trace, { limit }) => inspect(trace, findObjectOrThread(trace, command.args[1]), limit),
    (file, options) => giveValue(file, command.args[1], options),
  );
  command.argument(
    '<ID>',
    'the id that another command shows, such as 0x42001dd740, or a thread’s id or label',
  );
}

function inspect(trace: TraceQueries, object: number, limit: number): Answer {
  const found = trace.object(object);
  const { id, type, bytes, retained, preview, note } = found;
  const fields = list(limit, (range) => trace.fields({ ...range, object }));
  const referrers = list(limit, (range) => trace.referrers({ ...range, object }));
  const thread = threadOf(trace, found);
  const locals = thread && trace.locals(thread.thread);
  return {
    warnings: note === null ? [] : [note],
    json: () => ({
      ...objectJson(found),
      preview,
      fieldCount: fields.total,
      referrerCount: referrers.total,
      fields: fields.rows.map(referenceJson),
      referrers: referrers.rows.map(referenceJson),
      ...(locals && {
        locals: locals.rows.map((local) => ({ ...referenceJson(local), call: local.frame.name })),
      }),
    }),
    *text(): Generator<Line> {
      yield [];
      yield [bold(found.name), '  ', dim(id), '  ', ...placeCell(found)];
      yield* excerpt(trace, found.location);
      if (!found.location) yield* holderSource(trace, object);
      yield [`${type}, ${formatBytes(bytes)}, ${retainedText(retained ?? bytes, found.area)}`];
      if (preview !== null && preview !== found.name) yield [dim('Value: '), preview];
      if (thread) yield* localLines(trace, { count: 1, threads: [thread] });
      if (locals) yield* section('Locals', byCall(locals.rows, limit));
      if (trace.collectionKind(object)) yield [dim('"stillframe entries" lists what it holds.')];
      yield* section('Fields', fields);
      yield* section('Referrers', referrers);
    },
  };
}

function threadOf(trace: TraceQueries, { object }: HeapObject): Thread | undefined {
  return trace
    .threads({ offset: 0, limit: ALL })
    .rows.find(({ thread }) => trace.thread(thread).object === object);
}

function byCall(locals: Local[], limit: number): Listing<Reference> {
  const rows = locals.map((local) => ({ ...local, label: localName(local) }));
  return list(limit, ({ offset, limit: most }) => ({
    total: rows.length,
    rows: rows.slice(offset, offset + most),
  }));
}

/** No code is recorded for a variable or an array, but the nearest holder's is usually what made it. */
function* holderSource(trace: TraceQueries, object: number): Generator<Line> {
  const holder = trace.path({ object, fold: true }).findLast(({ location }) => location !== null);
  if (!holder) return;
  yield [dim('Nearest holder with a source line: '), ...nameCell(holder), '  ', ...placeCell(holder)];
  yield* excerpt(trace, holder.location);
}

function referenceJson({ label, object, preview, weak }: Reference): object {
  return { label, id: object?.id ?? null, type: object?.type ?? null, preview, weak };
}

function* section(title: string, { total, rows, omitted }: Listing<Reference>): Generator<Line> {
  yield* [[], [bold(title), dim(total === 0 ? ': none' : ` (${formatCount(total)})`)]];
  yield* table(COLUMNS, rows);
  yield* omittedLine(omitted);
}
