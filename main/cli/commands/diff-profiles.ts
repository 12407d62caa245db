// `diff` of two profiles.
import type { FunctionChange, TraceQueries } from '../../../shared/contract.ts';
import { signed } from '../../../shared/text/format.ts';
import {
  baselineScale,
  counterpart,
  mainProfile,
  profileText,
  WEIGHT_FORMATS,
} from '../../../shared/text/profiles.ts';
import { ALL } from '../options.ts';
import { list } from '../pages.ts';
import { nameCell, omittedLine, placeCell, placeFields } from '../print/cells.ts';
import { profileJson } from '../print/profiles.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';
import { chosenProfiles, frameChoice, type ProfileOptions } from '../profile-options.ts';
import type { Answer } from '../trace-command.ts';
import { type Allowance, profileBreach } from './diff-allowance.ts';
import { findingJson, findingLines } from './diff-findings.ts';

export interface ProfileDiffOptions extends ProfileOptions {
  normalise?: boolean;
  sort: 'self' | 'total';
  filter?: string;
  limit: number;
  failAbove?: Allowance;
}

/** The trace's baseline must have samples. */
export function profileDiff(trace: TraceQueries, baselineFile: string, options: ProfileDiffOptions): Answer {
  const { transforms, normalise: normalised = false, sort, filter: text, limit } = options;
  const after = mainProfile(chosenProfiles(trace, options.metric));
  const before = counterpart(after, trace.baselineProfiles()) ?? after;
  const scale = baselineScale(before, after, normalised);
  const comparison = { profile: after.profile, transforms, normalised, ...frameChoice(options) };
  const rows = (count: number): IteratorObject<FunctionChange> =>
    list(count, (page) => trace.functionChanges({ ...comparison, sort, text, ...page })).rows;
  const { claims, warnings } = trace.profileFindings(comparison);

  const format = WEIGHT_FORMATS[after.unit];
  const figure = (title: string, cell: (row: FunctionChange) => string): Column<FunctionChange> => ({
    title,
    figure: true,
    cell: (row) => [cell(row)],
  });
  const columns: Column<FunctionChange>[] = [
    figure('Self change', (row) => signed(row.self - row.selfBefore, format)),
    figure('Before', (row) => format(row.selfBefore)),
    figure('After', (row) => format(row.self)),
    figure('Total change', (row) => signed(row.total - row.totalBefore, format)),
    { title: 'Function', cell: (row) => nameCell(row) },
    { cell: placeCell },
  ];
  return {
    native: true,
    warnings,
    breach: profileBreach(before, after, options.failAbove),
    json: () => ({
      before: profileJson(before),
      after: profileJson(after),
      scale,
      findings: claims.map(findingJson),
      rows: rows(limit).map(rowJson),
    }),
    *text(): Generator<Line> {
      yield [`Before: ${before.name}, ${profileText(before)}  `, dim(baselineFile)];
      yield [`After:  ${after.name}, ${profileText(after)}`];
      if (scale !== 1) yield [dim(`The earlier weights are scaled to add up to ${format(after.total)}.`)];
      yield* findingLines(claims);
      yield [];
      const changed = [
        ...rows(ALL).filter((row) => row.self !== row.selfBefore || row.total !== row.totalBefore),
      ];
      yield* table(columns, changed.slice(0, limit));
      if (changed.length === 0)
        yield [text === undefined ? 'Nothing changed.' : 'Nothing that changed matches.'];
      yield* omittedLine(changed.length - limit);
    },
  };
}

function rowJson(row: FunctionChange): object {
  const { name, fullName, selfBefore: before, self: after, totalBefore, total: totalAfter, module } = row;
  return { name, fullName, before, after, totalBefore, totalAfter, module, ...placeFields(row) };
}
