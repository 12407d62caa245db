import type {
  CensusQuery,
  CensusRow,
  Grouping,
  HeapSubject,
  HeapSummary,
  TraceQueries,
} from '../../../../shared/contract.ts';
import { formatLocation } from '../../../../shared/text/format.ts';
import { matcher } from '../../../../shared/text/names.ts';
import { memoize } from '../../../models/memoize.ts';
import { total } from '../../../models/results.ts';
import type { TraceData } from '../../trace-data.ts';
import { pageOf } from '../common.ts';
import { areaOf } from './objects.ts';
import type { Part, Selections } from '../../derived/selections.ts';

const MAX_SITES = 8;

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
  const rows = (by: Grouping): CensusRow[] => selections.censusRows(by);
  const listed = memoize(
    2,
    ({
      by,
      sort,
      text = '',
      areas = ['heap'],
    }: Omit<CensusQuery, 'offset' | 'limit'> & { hasDominators: boolean }) =>
      rows(by)
        .filter(({ area }) => areas.includes(area ?? 'heap'))
        .filter(matcher(text))
        .sort(comparator(sort)),
  );

  function retainedBy(subject: HeapSubject): number | null {
    if (!data.hasDominators) return null;
    switch (subject.kind) {
      case 'object':
        return data.cell('retained', subject.object);
      case 'group':
        return data.rows('retainedGroups')[subject.group].total;
      case 'class':
        return rows(subject.by)[subject.key].retained;
      default:
        return null;
    }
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
    census: ({ by, sort, text, areas, ...range }) =>
      pageOf(
        listed({ by, sort, text, areas, hasDominators: data.hasDominators }),
        range,
        (row: CensusRow) => row,
      ),
    findTypes(name) {
      const types = rows('type');
      const ways = [
        () => types.filter(({ fullName }) => fullName === name),
        () =>
          types.filter((row) => row.location && `${row.fullName} ${formatLocation(row.location)}` === name),
        () =>
          types.filter(
            (row) =>
              row.name === name ||
              row.name.startsWith(`${name} (`) ||
              row.fullName.endsWith(`:${name}`) ||
              row.fullName.endsWith(`.${name}`),
          ),
        // Trees name a thunk or function by its code, and so does the census by source.
        () => rows('source').filter((row) => row.name === name),
      ];
      return (
        ways
          .values()
          .map((way) => way())
          .find((found) => found.length > 0) ?? []
      ).sort(comparator('bytes'));
    },
    describe(subject) {
      const parts = selections.parts(subject);
      const best = parts.reduce<Part | null>(
        (most, part) => (most && (most.exampleRetained ?? 0) >= (part.exampleRetained ?? 0) ? most : part),
        null,
      );
      const example = best?.example ?? null;
      return {
        ...selections.name(subject),
        ...total(parts),
        area:
          example === null
            ? (data.rows('sites')[parts.at(0)?.site ?? 0].area ?? null)
            : areaOf(data, example),
        retained: retainedBy(subject),
        example,
        sites: placesOf(parts),
      };
    },
  };
}
