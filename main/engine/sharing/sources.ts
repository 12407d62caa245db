// Which source goes with an export.
import type { Sharing, TraceQueries } from '../../../shared/contract.ts';
import type { Note } from '../../../shared/notes/notes.ts';
import { excerptOf, type SourceLocation, sourceKey } from '../../../shared/source/location.ts';
import type { SharedSource } from '../../models/shared-trace.ts';
import type { TraceData } from '../trace-data.ts';

type Find = TraceQueries['source'];
type Lines = [first: number, last: number];

const byFile = (locations: SourceLocation[]): SourceLocation[][] => [
  ...Map.groupBy(locations, sourceKey).values(),
];

/** In order, with those that touch made one. */
function joined(ranges: Lines[]): Lines[] {
  const all: Lines[] = [];
  for (const [first, last] of ranges.toSorted(([a], [b]) => a - b)) {
    const before = all.at(-1);
    if (before && first <= before[1] + 1) before[1] = Math.max(before[1], last);
    else all.push([first, last]);
  }
  return all;
}

function excerptsAround(locations: SourceLocation[], find: Find): SharedSource[] {
  return byFile(locations).flatMap((same) => {
    const lines: string[] = [];
    const ranges = same.flatMap((location): Lines[] => {
      const excerpt = excerptOf(location, find(location));
      excerpt?.lines.forEach((line, at) => (lines[excerpt.firstLine + at] = line));
      return excerpt ? [[excerpt.firstLine, excerpt.firstLine + excerpt.lines.length - 1]] : [];
    });
    const [{ file, module, unit }] = same;
    return joined(ranges).map(([firstLine, last]) => {
      return {
        file,
        module,
        unit,
        firstLine,
        text: lines.slice(firstLine, last + 1).join('\n'),
        isWhole: false,
      };
    });
  });
}

function wholeFiles(locations: SourceLocation[], find: Find): SharedSource[] {
  return byFile(locations).flatMap(([location]) => {
    const found = find(location);
    const { file, module, unit } = location;
    return found.status === 'found' && !found.lines
      ? [{ file, module, unit, firstLine: 1, text: found.text, isWhole: true }]
      : [];
  });
}

/** Under the names that their owner knows them by. */
export function sourcesToSend(
  { data, queries }: { data: TraceData; queries: TraceQueries },
  notes: Note[],
  { withSource }: Sharing,
): SharedSource[] {
  const find: Find = (location) => queries.source(location);
  const whole = withSource ? wholeFiles(data.file.rows('locations'), find) : [];
  const wholeKeys = new Set(whole.map(sourceKey));
  const noted = queries.place(notes.map(({ anchor }) => anchor)).flatMap(({ location }) => location ?? []);
  return [
    ...whole,
    ...excerptsAround(
      noted.filter((location) => !wholeKeys.has(sourceKey(location))),
      find,
    ),
  ];
}
