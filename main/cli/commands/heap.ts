import { type Command, Option } from 'commander';
import type {
  CensusQuery,
  CensusRow,
  Grouping,
  HeapArea,
  TraceInfo,
  TraceQueries,
} from '../../../shared/contract.ts';
import {
  areaText,
  areaTotals,
  graphName,
  graphTotals,
  NO_BLOCKS,
  outsideAreas,
  outsideText,
  SAMPLED_LINES,
} from '../../../shared/text/memory.ts';
import { formatBytes } from '../../../shared/text/format.ts';
import { areaOption, listedArea, parseLimit, parsePercent } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import {
  GROUPING_TITLES,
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
import { type Line, dim } from '../print/text.ts';
import { wrap } from '../print/wrap.ts';
import { type Answer, answerOnHeap } from '../trace-command.ts';
import { retainerSets } from './heap-sets.ts';
import type { TreeOptions } from '../print/tree-top.ts';
import { treeJson, treeText } from './heap-tree.ts';

interface Options extends TreeOptions {
  by: Grouping | 'retainer-set';
  sort: CensusQuery['sort'];
  area: HeapArea;
  filter?: string;
  tree?: boolean;
}

export function addHeapCommand(program: Command): void {
  const forTree = (option: Option): Option => option.implies({ tree: true });
  const command = program
    .command('heap')
    .description('what the heap holds')
    .addOption(
      new Option('--by <GROUPING>', 'what a row is')
        .choices([...Object.keys(GROUPING_TITLES), 'retainer-set'])
        .default('type'),
    )
    .addOption(
      new Option('--sort <COLUMN>', 'order of the rows')
        .choices(['bytes', 'retained', 'count', 'name'])
        .default('bytes'),
    )
    .addOption(areaOption('list the objects of a core that are outside its heap').default('heap'))
    .option('--filter <TEXT>', 'only rows with this in their name, module or file')
    .addOption(
      new Option('--tree', 'show the top of the retained tree instead').conflicts([
        'by',
        'sort',
        'filter',
        'area',
      ]),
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
    .option('--limit <N>', 'rows, or branches under each node of the tree; 0 for all', parseLimit, 20)
    .hook('preAction', () => {
      const { by, sort, area } = command.opts<Options>();
      if (by === 'retainer-set' && sort !== 'bytes')
        command.error('error: retainer sets are sorted only by bytes');
      if (by === 'retainer-set' && area !== 'heap')
        command.error('error: retainer sets count only the heap’s own objects');
    });

  answerOnHeap<Options>(
    command,
    ({ by }) => (by === 'retainer-set' ? 'sets' : 'dominators'),
    (trace, options) => {
      const { by, limit, filter } = options;
      const info = trace.info();
      const area = listedArea(info, options.area);
      const { objects, bytes } = areaTotals(info, area);
      const rows =
        by === 'retainer-set'
          ? retainerSets(trace, bytes, limit, filter)
          : census(trace, bytes, by, { ...options, area });
      return {
        json: () => ({
          objects,
          bytes,
          unreachable: info.unreachable,
          outside: info.outside,
          ...rows.json(),
        }),
        *text(): Generator<Line> {
          const isEmpty = (options.tree ? graphTotals(info).objects : objects) === 0;
          yield* headLines(info, area, options);
          if (isEmpty) return;
          yield [];
          yield* rows.text();
        },
      };
    },
  );
}

function* headLines(info: TraceInfo, area: HeapArea, { tree, by }: Options): Generator<Line> {
  if (areaTotals(info, area).objects > 0) yield [areaText(info, area)];
  else yield [area === 'heap' && info.isNative ? NO_BLOCKS : `No objects were found in the area “${area}”.`];
  if (by === 'source' && area === 'heap' && info.linesAreSampled) yield* wrap([], [SAMPLED_LINES]);
  const outside = outsideText(info);
  if (area !== 'heap' || outside === null) return;
  const hint = tree
    ? `The tree has all ${formatBytes(graphTotals(info).bytes)} of ${graphName(info)}.`
    : by === 'retainer-set'
      ? 'Retainer sets do not count that.'
      : `To list that, use --area ${outsideAreas(info).join('|')}.`;
  yield* wrap([], [`${outside} `, dim(hint)]);
}

function census(trace: TraceQueries, total: number, by: Grouping, options: Options): Answer {
  const { sort, filter: text, limit, tree, area } = options;
  const whole = graphTotals(trace.info()).bytes;
  const listing = (): Listing<CensusRow> =>
    list(limit, (range) => trace.census({ ...range, by, sort, text, areas: [area] }));
  return {
    json: () => ({
      rows: listing().rows.map(rowJson),
      ...(tree && { tree: treeJson(trace, whole, options) }),
    }),
    text: () => (tree ? treeText(trace, whole, options) : censusText(trace, listing(), by, total)),
  };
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
    { title: GROUPING_TITLES[by], cell: nameCell },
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
