import { type Command, Option } from 'commander';
import type {
  CollectionEntry,
  EntryItem,
  EntryOrder,
  EntryPage,
  Range,
  TraceQueries,
} from '../../../shared/contract.ts';
import { entryCount, isMostlyShared, SHARED_MEANING } from '../../../shared/text/entries.ts';
import { findObject } from '../find.ts';
import { parseLimit } from '../options.ts';
import { list } from '../pages.ts';
import { bytesColumn, omittedLine } from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim } from '../print/text.ts';
import { type Answer, answerOnHeap } from '../trace-command.ts';

interface Options {
  limit: number;
  sort: EntryOrder;
}

const COLUMNS: Column<CollectionEntry>[] = [
  { title: 'Index', figure: true, cell: ({ index }) => [dim(String(index ?? '?'))] },
  bytesColumn('Retained', ({ retained }) => retained),
  { cell: (entry) => (isMostlyShared(entry) ? [dim('shared')] : []) },
  { title: 'Id of key', cell: ({ key }) => (key?.object ? [dim(key.object.id)] : []) },
  { title: 'Id of value', cell: ({ value }) => (value.object ? [dim(value.object.id)] : []) },
  { title: 'Key', cell: ({ key }) => (key ? [key.text] : []) },
  { title: 'Value', cell: ({ value }) => [value.text] },
];

export function addEntriesCommand(program: Command): void {
  const command = program
    .command('entries')
    .description('what a map, set, list, array or queue holds')
    .addOption(
      new Option('--sort <ORDER>', 'the collection’s own order, or the largest first')
        .choices(['own', 'retained'])
        .default('own'),
    )
    .option('--limit <N>', 'entries to show, 0 for all', parseLimit, 20);
  answerOnHeap<Options>(command, 'dominators', (trace, options) =>
    entries(trace, findObject(trace, command.args[1]), options),
  );
  command.argument('<ID>', 'the id that another command shows, such as 0x42001dd740');
}

function entries(trace: TraceQueries, object: number, { limit, sort }: Options): Answer {
  const { id, name, type } = trace.object(object);
  const pageAt = (range: Range): EntryPage =>
    trace.entries({ ...range, object, order: sort, withCount: true });
  // How a collection ends is known only there, and is said before its entries.
  const { total: stated } = pageAt({ offset: 0, limit: 1 });
  const last = pageAt({ offset: Math.max(0, Math.min(limit, stated) - 1), limit: 1 });
  const { kind, note } = last;
  const { total, rows, omitted } = list(limit, pageAt);
  return {
    warnings: note === null ? [] : [note],
    json: () => ({ id, type, kind, count: total, entries: rows.map(entryJson) }),
    *text(): Generator<Line> {
      let hasShared = false;
      yield [];
      yield [bold(name), '  ', dim(id), `  ${entryCount(last)}`, sort === 'own' ? '' : ', largest first'];
      yield* table(
        COLUMNS,
        rows.map((row) => ((hasShared ||= isMostlyShared(row)), row)),
      );
      yield* omittedLine(omitted);
      if (hasShared as boolean) yield [dim(`shared: ${SHARED_MEANING}`)];
    },
  };
}

function entryJson({ index, key, value, retained, shared }: CollectionEntry): object {
  const idOf = (item: EntryItem | null): string | null => item?.object?.id ?? null;
  return {
    index,
    key: key?.text ?? null,
    value: value.text,
    keyId: idOf(key),
    valueId: idOf(value),
    retained,
    shared,
  };
}
