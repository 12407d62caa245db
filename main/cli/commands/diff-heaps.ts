// `diff` of two heaps, or of more.
import { changeOf, growsThroughout } from '../../../shared/text/change-claims.ts';
import type { GrowthGrouping, GrowthRow, NewGrouping, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, formatCount, plural, signed } from '../../../shared/text/format.ts';
import { graphTotals } from '../../../shared/text/memory.ts';
import { matcher } from '../../../shared/text/names.ts';
import type { OpenTrace } from '../../engine/engine.ts';
import type { TrendRow } from '../../engine/queries/compare/growth.ts';
import { ALL } from '../options.ts';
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
import type { Answer } from '../trace-command.ts';
import { findingJson, findingLines } from './diff-findings.ts';
import { memoryDiffJson, memoryDiffLines } from './diff-memory.ts';

export interface HeapDiffOptions {
  by: GrowthGrouping | NewGrouping;
  filter?: string;
  limit: number;
}

export interface OpenFile {
  /** As it was given. */
  file: string;
  trace: OpenTrace;
  tracePath: string;
}

interface Totals {
  objects: number;
  bytes: number;
}

export const TITLES: Record<HeapDiffOptions['by'], string> = {
  ...GROUPING_TITLES,
  holder: 'Holder',
  new: 'Allocated in between, and still alive',
};

function totalsOf(trace: TraceQueries): Totals {
  const { objects, bytes } = graphTotals(trace.info());
  return { objects, bytes };
}

function totalsText({ bytes, objects }: Totals): string {
  return `${formatBytes(bytes)} in ${plural(objects, 'object')}`;
}

function rowJson(row: GrowthRow): object {
  const { fullName: name, before, after, countBefore, countAfter, module } = row;
  return { name, before, after, countBefore, countAfter, module, ...placeFields(row) };
}

function columnsOf<Row extends GrowthRow>(by: HeapDiffOptions['by'], sizes: Column<Row>[]): Column<Row>[] {
  return [
    { title: 'Change', figure: true, cell: (row) => [signed(row.after - row.before, formatBytes)] },
    ...sizes,
    {
      title: 'Objects',
      figure: true,
      cell: (row) => [signed(row.countAfter - row.countBefore, formatCount)],
    },
    { title: TITLES[by], cell: (row) => nameCell(row) },
    { cell: placeCell },
  ];
}

/** The trace's baseline must be set. */
export function heapDiff(trace: TraceQueries, baseline: OpenFile, options: HeapDiffOptions): Answer {
  const { by, filter: text, limit } = options;
  const [before, after] = [totalsOf(baseline.trace), totalsOf(trace)];
  const infos = [baseline.trace.info(), trace.info()];
  const rows = (count: number): IteratorObject<GrowthRow> =>
    list(count, (range) => trace.growth({ ...range, by, text })).rows;
  const sizes = [
    bytesColumn<GrowthRow>('Before', (row) => row.before),
    bytesColumn<GrowthRow>('After', (row) => row.after),
  ];
  return {
    json: () => ({
      before,
      after,
      memory: memoryDiffJson(infos),
      findings: trace.growthFindings().map(findingJson),
      rows: rows(limit).map(rowJson),
    }),
    *text(): Generator<Line> {
      yield* memoryDiffLines(infos);
      yield [`Before: ${totalsText(before)}  `, dim(baseline.file)];
      yield [`After:  ${totalsText(after)}  `, bold(signed(after.bytes - before.bytes, formatBytes))];
      yield* findingLines(trace.growthFindings());
      yield [];
      const changed = [
        ...rows(ALL).filter((row) => row.after !== row.before || row.countAfter !== row.countBefore),
      ];
      let top: GrowthRow | undefined;
      yield* table(columnsOf(by, by === 'new' ? [] : sizes), changed.slice(0, limit), (row) => {
        if (row.location && row.after > row.before) top ??= row;
        return by === 'source' && row === top ? excerpt(trace, row.location) : [];
      });
      if (changed.length === 0)
        yield [text === undefined ? 'Nothing changed.' : 'Nothing that changed matches.'];
      yield* omittedLine(changed.length - limit);
    },
  };
}

/** What is larger in each of three or more heaps than in the one before. */
export function heapTrend(files: OpenFile[], by: GrowthGrouping, { filter, limit }: HeapDiffOptions): Answer {
  const totals = files.map(({ trace }) => totalsOf(trace));
  const infos = files.map(({ trace }) => trace.info());
  const earlier = files.slice(0, -1).map(({ tracePath }) => tracePath);
  const { rows, claims } = files[earlier.length].trace.trend(earlier, by);
  const growing = rows.filter(({ series }) => growsThroughout(series)).filter(matcher(filter ?? ''));
  const sizes = files.map((_, at) => bytesColumn<TrendRow>(`#${at + 1}`, ({ series }) => series[at]));
  return {
    json: () => ({
      before: totals[0],
      after: totals[earlier.length],
      snapshots: files.map(({ file }, at) => ({ file, ...totals[at] })),
      memory: memoryDiffJson(infos),
      findings: claims.map(findingJson),
      rows: growing.slice(0, limit).map((row) => ({ ...rowJson(row), series: row.series })),
    }),
    *text(): Generator<Line> {
      yield* memoryDiffLines(infos);
      for (const [at, { file }] of files.entries()) {
        const step = totals.slice(Math.max(0, at - 1), at + 1).map(({ bytes }) => bytes);
        const change = at > 0 ? `${signed(changeOf(step), formatBytes)}  ` : '';
        yield [`#${at + 1}: ${totalsText(totals[at])}  `, bold(change), dim(file)];
      }
      yield* findingLines(claims);
      yield [];
      if (growing.length === 0)
        yield [`No row ${filter === undefined ? '' : 'that matches '}grew at every step.`];
      else yield [bold('Grew at every step')];
      yield* table(columnsOf(by, sizes), growing.slice(0, limit));
      yield* omittedLine(growing.length - limit);
    },
  };
}
