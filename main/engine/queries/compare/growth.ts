// Compares a heap with its baseline.
import type { GrowthGrouping, GrowthRow, NewGrouping, TraceQueries } from '../../../../shared/contract.ts';
import { graphTotals } from '../../../../shared/text/memory.ts';
import { matcher } from '../../../../shared/text/names.ts';
import { memoize } from '../../../models/memoize.ts';
import { total } from '../../../models/results.ts';
import { pageOf } from '../common.ts';
import { areUnrelated, ComparedHeaps, type SeriesRow, type Side } from '../../derived/compared-heaps.ts';
import type { FieldWords } from '../../derived/field-words.ts';
import { traceInfo } from '../info.ts';

export type { Side };

/** With its bytes in every heap. */
export type TrendRow = GrowthRow & { series: number[] };

function newRows({ selections }: Side, baseline: Side | null): SeriesRow[] {
  const comparison = baseline && selections.compareIds(baseline.data);
  if (!comparison) return [];
  const { ofSite } = selections.classes('type');
  const counted = comparison.parts().filter(({ site }) => ofSite[site] >= 0);
  return [...Map.groupBy(counted, ({ site }) => ofSite[site])].map(([key, parts]) => {
    const subject = { kind: 'new', key, baseline: comparison.baseline } as const;
    const { bytes, count } = total(parts);
    return { name: selections.name(subject), subject, bytes: [0, bytes], counts: [0, count] };
  });
}

/** From the first heap to the last, largest change first. */
export function trendRows(rows: SeriesRow[]): TrendRow[] {
  return rows
    .filter(({ bytes }) => bytes.some((amount) => amount > 0))
    .map(({ name, subject, bytes, counts }) => ({
      ...name,
      subject,
      before: bytes[0],
      after: bytes[bytes.length - 1],
      countBefore: counts[0],
      countAfter: counts[counts.length - 1],
      series: bytes,
    }))
    .sort((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before) || b.after - a.after);
}

/** Gives the comparison with whichever baseline is chosen, which is made once. */
export function comparedWith(current: Side, baselineOf: () => Side | null): () => ComparedHeaps | null {
  const known = new WeakMap<Side, ComparedHeaps>();
  return () => {
    const baseline = baselineOf();
    if (!baseline) return null;
    const compared = known.get(baseline) ?? new ComparedHeaps([baseline, current]);
    known.set(baseline, compared);
    return compared;
  };
}

export function growthQueries(
  current: Side,
  compared: () => ComparedHeaps | null,
  words: FieldWords,
): Pick<TraceQueries, 'baseline' | 'growth' | 'growthFindings'> {
  const baselineOf = (): Side | null => compared()?.sides[0] ?? null;
  const rowsOf = memoize(2, ({ by }: { by: GrowthGrouping | NewGrouping; baseline: string }) =>
    trendRows(by === 'new' ? newRows(current, baselineOf()) : (compared()?.rows(by) ?? [])),
  );
  return {
    baseline() {
      const side = baselineOf();
      if (!side) return null;
      const { file, heap, outside, isHeapPartial, memory, warnings } = traceInfo(side.data);
      return {
        file,
        ...graphTotals({ heap, outside }),
        outside,
        isHeapPartial,
        memory,
        warnings: warnings.filter(({ nativeOnly }) => !nativeOnly).map(({ message }) => message),
        canMatchIds: current.selections.compareIds(side.data) !== null,
        isUnrelated: areUnrelated(side.data, current.data),
      };
    },
    growth({ by, text = '', ...range }) {
      const baseline = baselineOf();
      if (by === 'new' && baseline) current.selections.compareIds(baseline.data);
      const rows = rowsOf({ by, baseline: baseline?.data.file.path ?? '' });
      return pageOf(rows.filter(matcher(text)), range, (row: GrowthRow) => row);
    },
    growthFindings: () =>
      compared()
        ?.claims()
        .map((claim) => words.claim(claim)) ?? [],
  };
}
