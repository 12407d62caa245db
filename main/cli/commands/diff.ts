import { type Command, Option } from 'commander';
import { resolve } from 'node:path';
import type { GrowthGrouping, GrowthRow, NewGrouping, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, formatCount, plural, signed } from '../../../shared/format.ts';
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
import { addProfileOptions, unknownNames } from '../profile-options.ts';
import { type Answer, printAnswer, requireHeap, warningsOf, withTrace } from '../trace-command.ts';
import { profileDiff, type ProfileDiffOptions } from './diff-profiles.ts';

interface Options extends TraceOptions, ProfileDiffOptions {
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
    .description('what changed between two heaps, or two profiles, of one program')
    .argument('<BEFORE>', 'the earlier dump, snapshot or profile')
    .argument('<AFTER>', 'the later one')
    .addOption(
      new Option('--by <GROUPING>', 'what a row is, for heaps').choices(Object.keys(TITLES)).default('type'),
    )
    .option('--filter <TEXT>', 'only rows with this in their name, module or file')
    .option('--limit <N>', 'rows to show, 0 for all', parseLimit, 20)
    .addOption(
      new Option('--sort <CHANGE>', 'the order of functions').choices(['self', 'total']).default('self'),
    )
    .option('--normalise', 'scale the earlier profile to the total of the later, to compare shares')
    .option('--exe-before <FILE>', 'the executable of BEFORE, if it is another', (path: string) =>
      resolve(path),
    );
  addTraceOptions(addProfileOptions(command)).action((before: string, after: string) =>
    compare(before, after, command.optsWithGlobals<Options>()),
  );
}

function compare(before: string, after: string, options: Options): Promise<void> {
  const exe = options.exeBefore ?? options.exe;
  return withTrace(
    before,
    'dominators',
    { ...options, exe, eventlog: undefined, exeOption: '--exe-before' },
    (baseline, baselinePath) => {
      if (!baseline.info().hasSamples) requireHeap(baseline);
      return withTrace(after, 'dominators', options, (trace) => {
        const [earlier, later] = [baseline.info(), trace.info()];
        const ofHeaps = earlier.hasHeap && later.hasHeap && options.metric === undefined;
        const warnings = warningsOf(earlier, options.json || !ofHeaps).map(
          (warning) => `${before}: ${warning}`,
        );
        if (!ofHeaps && !(earlier.hasSamples && later.hasSamples))
          throw new InputError(
            `it cannot be compared with ${before}: both need ${options.metric === undefined ? 'a heap, or both ' : ''}samples. "stillframe summary" says what each holds.`,
          );
        trace.setBaseline(baselinePath);
        if (!ofHeaps) {
          warnings.push(...unknownNames([trace, baseline], options.transforms));
          return printAnswer(after, trace, options, (queries) => ({
            ...profileDiff(queries, before, options),
            warnings,
          }));
        }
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

function rowJson(row: GrowthRow): object {
  const { fullName: name, before, after, countBefore, countAfter, module } = row;
  return { name, before, after, countBefore, countAfter, module, ...placeFields(row) };
}
