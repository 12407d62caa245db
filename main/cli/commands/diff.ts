import { type Command, Option } from 'commander';
import { resolve } from 'node:path';
import type { GrowthGrouping, GrowthRow, NewGrouping, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, formatCount, plural } from '../../../shared/format.ts';
import { InputError } from '../../../shared/problems.ts';
import { ALL, type TraceOptions, addTraceOptions, parseLimit } from '../options.ts';
import { list } from '../pages.ts';
import {
  GROUPING_TITLES,
  bytesColumn,
  nameCell,
  omittedLine,
  placeCell,
  placeFields,
} from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim } from '../print/text.ts';
import { type Answer, printAnswer, requireHeap, warningsOf, withTrace } from '../trace-command.ts';

interface Options extends TraceOptions {
  by: GrowthGrouping | NewGrouping;
  filter?: string;
  exeBefore?: string;
  limit: number;
}

interface Totals {
  objects: number;
  bytes: number;
}

const TITLES: Record<Options['by'], string> = {
  ...GROUPING_TITLES,
  holder: 'Holder',
  new: 'Allocated in between, and still alive',
};

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('what changed between two heaps of one program')
    .argument('<BEFORE>', 'the earlier dump or snapshot')
    .argument('<AFTER>', 'the later one')
    .addOption(new Option('--by <GROUPING>', 'what a row is').choices(Object.keys(TITLES)).default('type'))
    .option('--filter <TEXT>', 'only rows with this in their name, module or file')
    .option('--limit <N>', 'rows to show, 0 for all', parseLimit, 20)
    .option('--exe-before <FILE>', 'the executable of BEFORE, if it is another', (path: string) =>
      resolve(path),
    );
  addTraceOptions(command).action((before: string, after: string) =>
    compare(before, after, command.optsWithGlobals<Options>()),
  );
}

function compare(before: string, after: string, options: Options): Promise<void> {
  const exe = options.exeBefore ?? options.exe;
  return withTrace(
    before,
    'dominators',
    { ...options, exe, exeOption: '--exe-before' },
    (baseline, baselinePath) => {
      requireHeap(baseline);
      const warnings = warningsOf(baseline.info(), options.json).map((warning) => `${before}: ${warning}`);
      return withTrace(after, 'dominators', options, (trace) => {
        requireHeap(trace);
        trace.setBaseline(baselinePath);
        if (options.by === 'new' && !trace.baseline()?.canMatchIds)
          throw new InputError(
            `--by new needs two whole V8 snapshots of one process, the earlier first, and ${before} is no such snapshot. Use --by type.`,
          );
        return printAnswer(after, trace, options, (queries) => ({
          ...growth(queries, before, totalsOf(baseline), options),
          warnings,
        }));
      });
    },
  );
}

function totalsOf(trace: TraceQueries): Totals {
  const { objects = 0, bytes = 0 } = trace.info().heap ?? {};
  return { objects, bytes };
}

function growth(trace: TraceQueries, baseline: string, before: Totals, options: Options): Answer {
  const { by, filter: text, limit } = options;
  const after = totalsOf(trace);
  const rows = (count: number): IteratorObject<GrowthRow> =>
    list(count, (range) => trace.growth({ ...range, by, text })).rows;
  const columns: Column<GrowthRow>[] = [
    { title: 'Change', figure: true, cell: (row) => [signed(row.after - row.before, formatBytes)] },
    ...(by === 'new'
      ? []
      : [
          bytesColumn<GrowthRow>('Before', (row) => row.before),
          bytesColumn<GrowthRow>('After', (row) => row.after),
        ]),
    {
      title: 'Objects',
      figure: true,
      cell: (row) => [signed(row.countAfter - row.countBefore, formatCount)],
    },
    { title: TITLES[by], cell: nameCell },
    { cell: placeCell },
  ];
  return {
    json: () => ({ before, after, rows: rows(limit).map(rowJson) }),
    *text(): Generator<Line> {
      yield [`Before: ${totalsText(before)}  `, dim(baseline)];
      yield [`After:  ${totalsText(after)}  `, bold(signed(after.bytes - before.bytes, formatBytes))];
      yield [];
      const changed = [
        ...rows(ALL).filter((row) => row.after !== row.before || row.countAfter !== row.countBefore),
      ];
      let top: GrowthRow | undefined;
      yield* table(columns, changed.slice(0, limit), (row) => {
        if (row.location && row.after > row.before) top ??= row;
        return by === 'source' && row === top ? excerpt(trace, row.location) : [];
      });
      if (changed.length === 0)
        yield [text === undefined ? 'Nothing changed.' : 'Nothing that changed matches.'];
      yield* omittedLine(changed.length - limit);
    },
  };
}

function totalsText({ bytes, objects }: Totals): string {
  return `${formatBytes(bytes)} in ${plural(objects, 'object')}`;
}

function signed(change: number, format: (size: number) => string): string {
  return (change > 0 ? '+' : change < 0 ? '−' : '') + format(Math.abs(change));
}

function rowJson(row: GrowthRow): object {
  const { fullName: name, before, after, countBefore, countAfter, module } = row;
  return { name, before, after, countBefore, countAfter, module, ...placeFields(row) };
}
