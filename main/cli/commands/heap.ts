import { type Command, Option } from 'commander';
import type { CensusQuery, CensusRow, Grouping, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, plural } from '../../../shared/format.ts';
import { parseLimit, parsePercent } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import {
  bytesColumn,
  countColumn,
  nameCell,
  omittedLine,
  placeCell,
  placeFields,
  shareColumn,
} from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { type Column, table } from '../print/table.ts';
import type { Line } from '../print/text.ts';
import { answerWith } from '../trace-command.ts';
import { type TreeOptions, treeJson, treeText } from './heap-tree.ts';

interface Options extends TreeOptions {
  by: Grouping;
  sort: CensusQuery['sort'];
  filter?: string;
  tree?: boolean;
}

const TITLES: Record<Grouping, string> = { type: 'Type', source: 'Allocation site', module: 'Module' };

export function addHeapCommand(program: Command): void {
  const forTree = (option: Option): Option => option.implies({ tree: true });
  const command = program
    .command('heap')
    .description('what the heap holds')
    .addOption(new Option('--by <GROUPING>', 'what a row is').choices(Object.keys(TITLES)).default('type'))
    .addOption(
      new Option('--sort <COLUMN>', 'order of the rows')
        .choices(['bytes', 'retained', 'count', 'name'])
        .default('bytes'),
    )
    .option('--filter <TEXT>', 'only rows with this in their name, module or file')
    .addOption(
      new Option('--tree', 'show the top of the retained tree instead').conflicts(['by', 'sort', 'filter']),
    )
    .addOption(
      forTree(new Option('--depth <N>', 'levels of the tree, 0 for all').argParser(parseLimit).default(12)),
    )
    .addOption(
      forTree(
        new Option('--min-percent <P>', 'leave out smaller branches of the tree')
          .argParser(parsePercent)
          .default(2),
      ),
    )
    .option('--limit <N>', 'rows, or branches under each node of the tree; 0 for all', parseLimit, 20);

  answerWith<Options>(command, 'dominators', (trace, options) => {
    const { by, sort, filter: text, limit, tree } = options;
    const { objects = 0, bytes = 0 } = trace.info().heap ?? {};
    const census = (): Listing<CensusRow> =>
      list(limit, (range) => trace.census({ ...range, by, sort, text }));
    return {
      json: () => ({
        objects,
        bytes,
        rows: census().rows.map(rowJson),
        ...(tree && { tree: treeJson(trace, bytes, options) }),
      }),
      *text(): Generator<Line> {
        yield [`${formatBytes(bytes)} live in ${plural(objects, 'object')}`];
        yield [];
        yield* tree ? treeText(trace, bytes, options) : censusText(trace, census(), by, bytes);
      },
    };
  });
}

function rowJson(row: CensusRow): object {
  const { fullName: name, count, bytes, retained, module } = row;
  return { name, count, bytes, retained, module, ...placeFields(row) };
}

function* censusText(
  trace: TraceQueries,
  census: Listing<CensusRow>,
  by: Grouping,
  total: number,
): Generator<Line> {
  const columns: Column<CensusRow>[] = [
    bytesColumn('Bytes', (row) => row.bytes),
    shareColumn(total, (row) => row.bytes),
    bytesColumn('Retained', (row) => row.retained),
    countColumn('Objects', (row) => row.count),
    { title: TITLES[by], cell: nameCell },
    { cell: placeCell },
  ];
  let top: CensusRow | undefined;
  let empty = true;
  yield* table(columns, census.rows, (row) => {
    empty = false;
    if (row.location) top ??= row;
    return by === 'source' && row === top ? excerpt(trace, row.location) : [];
  });
  if (empty) yield ['Nothing matches.'];
  yield* omittedLine(census.omitted);
}
