import type {
  CensusQuery,
  CensusRow,
  Grouping,
  HeapSubject,
  HeapSummary,
  TraceQueries,
} from '../../../shared/contract.ts';
import { remembering } from '../../../shared/lazy.ts';
import { GROUPINGS } from '../../analysis/census.ts';
import type { Tally } from '../../models/results.ts';
import type { TraceData } from '../trace-data.ts';
import { matcher, pageOf } from './common.ts';
import type { Part, Selections } from './selection.ts';

const MAX_SITES = 8;

function total(parts: Tally[]): Tally {
  return parts.reduce((sum, { count, bytes }) => ({ count: sum.count + count, bytes: sum.bytes + bytes }), {
    count: 0,
    bytes: 0,
  });
}

function comparator(sort: CensusQuery['sort']): (a: CensusRow, b: CensusRow) => number {
  const byName = (a: CensusRow, b: CensusRow): number => {
    const [first, second] = [a, b].map(({ name, fullName }) => `${name}\0${fullName}`.toLowerCase());
    return first < second ? -1 : Number(first > second);
  };
  return sort === 'name'
    ? byName
    : (a, b) => (b[sort] ?? 0) - (a[sort] ?? 0) || b.bytes - a.bytes || byName(a, b);
}

export function censusQueries(
  data: TraceData,
  selections: Selections,
): Pick<TraceQueries, 'census' | 'findTypes' | 'describe'> {
  const rowsAtStage = remembering(
    GROUPINGS.length,
    ({ by }: { by: Grouping; hasDominators: boolean }): CensusRow[] => {
      const retained = data.rows('classRetained').filter((row) => row.by === by);
      return selections.classes(by).rows.map((_, key) => {
        const subject: HeapSubject = { kind: 'class', by, key };
        return {
          ...selections.name(subject),
          ...total(selections.parts(subject)),
          subject,
          retained: retained.at(key)?.retained ?? null,
        };
      });
    },
  );
  const rows = (by: Grouping): CensusRow[] => rowsAtStage({ by, hasDominators: data.hasDominators });
  const listed = remembering(
    2,
    ({ by, sort, text = '' }: Omit<CensusQuery, 'offset' | 'limit'> & { hasDominators: boolean }) =>
      rows(by).filter(matcher(text)).sort(comparator(sort)),
  );

  function retainedBy(subject: HeapSubject): number | null {
    if (!data.hasDominators) return null;
    if (subject.kind === 'object') return data.cell('retained', subject.object);
    return subject.kind === 'group'
      ? data.rows('retainedGroups')[subject.group].total
      : rows(subject.by)[subject.key].retained;
  }

  function placesOf(parts: Part[]): HeapSummary['sites'] {
    const located = parts.flatMap((part) => {
      const { location } = data.rows('sites')[part.site];
      return location ? [{ ...part, location }] : [];
    });
    return [...Map.groupBy(located, ({ location }) => JSON.stringify(location)).values()]
      .map((same) => ({ location: same[0].location, ...total(same) }))
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, MAX_SITES);
  }

  return {
    census: ({ by, sort, text, ...range }) =>
      pageOf(listed({ by, sort, text, hasDominators: data.hasDominators }), range, (row: CensusRow) => row),
    findTypes(name) {
      const types = rows('type').toSorted(comparator('bytes'));
      const exact = types.filter(({ fullName }) => fullName === name);
      if (exact.length > 0) return exact;
      const shortNames = new Set(
        data
          .rows('sites')
          .filter((site) => site.name === name || site.typeName.startsWith(`${name} (`))
          .map(({ type }) => type),
      );
      return types.filter(
        ({ fullName }) =>
          shortNames.has(fullName) || fullName.endsWith(`:${name}`) || fullName.endsWith(`.${name}`),
      );
    },
    describe(subject) {
      const parts = selections.parts(subject);
      const best = parts.reduce<Part | null>(
        (most, part) => (most && (most.exampleRetained ?? 0) >= (part.exampleRetained ?? 0) ? most : part),
        null,
      );
      return {
        ...selections.name(subject),
        ...total(parts),
        retained: retainedBy(subject),
        example: best?.example ?? null,
        sites: placesOf(parts),
      };
    },
  };
}
