import type { Named, RetainerSetRow, TraceQueries } from '../../../../shared/contract.ts';
import { formatBytes } from '../../../../shared/text/format.ts';
import { matcher } from '../../../../shared/text/names.ts';
import { MAX_RETAINERS } from '../../../analysis/retainer-sets.ts';
import { memoize } from '../../../models/memoize.ts';
import { total } from '../../../models/results.ts';
import type { TraceData } from '../../trace-data.ts';
import { pageOf } from '../common.ts';
import type { FieldWords } from '../../derived/field-words.ts';
import type { Selections } from '../../derived/selections.ts';

const MAX_TYPES = 3;

export function retainerSetQueries(
  data: TraceData,
  selections: Selections,
  words: FieldWords,
): Pick<TraceQueries, 'retainerSets'> {
  function rowOf(set: number): RetainerSetRow {
    const subject = { kind: 'set', set } as const;
    const { retainers, merged } = data.rows('retainerSets')[set];
    const parts = selections.parts(subject);
    const types = [...Map.groupBy(parts, ({ site }) => data.rows('sites')[site].typeName)]
      .map(([name, same]) => ({ name, bytes: total(same).bytes }))
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, MAX_TYPES);
    const { name } = selections.name(subject);
    return {
      subject,
      name,
      retainers: retainers.map((index) => data.rows('retainers')[index]),
      merged,
      ...total(parts),
      types,
    };
  }

  const rowsOf = memoize(1, (setCount: number) =>
    Array.from({ length: setCount }, (_, set) => rowOf(set))
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.bytes - a.bytes),
  );

  function withFieldNames(row: RetainerSetRow, named: (retainer: Named) => Named): RetainerSetRow {
    const retainers = row.retainers.map(named);
    const name = retainers.reduce(
      (all, one, at) => all.replace(row.retainers[at].name, () => one.name),
      row.name,
    );
    return { ...row, retainers, name };
  }

  return {
    retainerSets({ text, ...range }) {
      const all = rowsOf(data.rows('retainerSets').length);
      const named = memoize(Infinity, (retainer: Named) => words.retainer(retainer));
      const shown = (row: RetainerSetRow): RetainerSetRow => withFieldNames(row, named);
      const merged = all.find((row) => row.merged);
      const rows = text ? all.filter((row) => shown(row).retainers.some(matcher(text))) : all;
      return {
        ...pageOf(rows, range, shown),
        note: merged
          ? `${formatBytes(merged.bytes)} is in one merged row: sets of more than ${MAX_RETAINERS} retainers, or too many sets to tell apart.`
          : null,
      };
    },
  };
}
