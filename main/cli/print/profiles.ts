import type { FunctionRow, Profile, TraceQueries, WeightUnit } from '../../../shared/contract.ts';
import { formatShare } from '../../../shared/text/format.ts';
import {
  cutTexts,
  mainProfile,
  profileText,
  sampledThreadName,
  WEIGHT_FORMATS,
} from '../../../shared/text/profiles.ts';
import { nameCell, placeCell } from './cells.ts';
import { excerpt } from './excerpt.ts';
import { type Column, table } from './table.ts';
import { type Line, bold, dim } from './text.ts';
import { wrap } from './wrap.ts';

const SUMMARY_ROWS = 5;

/** A weight, and its share of the whole. */
export function weightColumns<Row>(
  title: string,
  { unit, total }: { unit: WeightUnit; total: number },
  weightOf: (row: Row) => number,
): Column<Row>[] {
  return [
    { title, figure: true, cell: (row) => [WEIGHT_FORMATS[unit](weightOf(row))] },
    { figure: true, cell: (row) => [dim(formatShare(weightOf(row), total))] },
  ];
}

export function functionTable(
  whole: Pick<Profile, 'unit' | 'total'>,
  rows: Iterable<FunctionRow>,
): Generator<Line> {
  return table<FunctionRow>(
    [
      ...weightColumns<FunctionRow>('Self', whole, ({ self }) => self),
      ...weightColumns<FunctionRow>('Total', whole, ({ total }) => total),
      { title: 'Function', cell: (row) => nameCell(row) },
      { cell: placeCell },
    ],
    rows,
  );
}

export function* profileHeading(profile: Profile): Generator<Line> {
  yield* wrap([], [bold(profile.name), `: ${profileText(profile)}.`]);
  for (const text of cutTexts(profile)) yield* wrap([], [dim(text)]);
}

export function profileJson({ name, unit, samples, total, duration }: Profile): object {
  return { name, unit, samples, total, duration };
}

/** Findings have excerpts of their own. */
export function* profileSummary(
  trace: TraceQueries,
  profiles: Profile[],
  withExcerpt: boolean,
): Generator<Line> {
  if (profiles.length === 0) return;
  const main = mainProfile(profiles);
  const { rows } = trace.top({ profile: main.profile, sort: 'self', offset: 0, limit: SUMMARY_ROWS });
  const heaviest = rows.filter(({ self }) => self > 0);
  if (heaviest.length === 0) return;
  yield* [[], [bold(`Heaviest functions by ${main.name}`)], ...functionTable(main, heaviest)];
  const source = withExcerpt ? [...excerpt(trace, heaviest[0].location)] : [];
  if (source.length > 0) yield* [[], ...source];
  if (main.threads.length > 1) {
    type Row = Profile['threads'][number];
    const name: Column<Row> = { cell: (thread) => [sampledThreadName(thread)] };
    yield* [[], [bold('Heaviest threads')]];
    yield* table(
      [...weightColumns<Row>('', main, ({ total }) => total), name],
      main.threads.slice(0, SUMMARY_ROWS),
    );
  }
  yield* [[], [dim('"stillframe top" lists every function, and with --tree who calls it.')]];
}
