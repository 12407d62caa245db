// Which source goes with an export.
import type { TraceQueries } from '../../../shared/contract.ts';
import { type SourceLocation, sourceKey } from '../../../shared/source.ts';
import type { SharedSource } from '../../models/shared-trace.ts';

const LINES_AROUND = 5;
const MAX_SPAN_LINES = 10;
/** One line of a minified script is all of it. */
const MAX_LINE_CHARACTERS = 400;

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

export function excerptsAround(locations: SourceLocation[], find: Find): SharedSource[] {
  return byFile(locations).flatMap((same) => {
    const lines: string[] = [];
    const ranges = same.flatMap((location): Lines[] => {
      const found = find(location);
      if (found.status !== 'found') return [];
      const all = found.text.split(/\r?\n/);
      const [from, to] = found.lines ?? [1, all.length];
      const first = Math.max(from, location.line - LINES_AROUND);
      const last = Math.min(to, Math.min(location.endLine, location.line + MAX_SPAN_LINES) + LINES_AROUND);
      for (let line = first; line <= last; line++) lines[line] = all[line - 1].slice(0, MAX_LINE_CHARACTERS);
      return first <= last ? [[first, last]] : [];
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

export function wholeFiles(locations: SourceLocation[], find: Find): SharedSource[] {
  return byFile(locations).flatMap(([location]) => {
    const found = find(location);
    const { file, module, unit } = location;
    return found.status === 'found' && !found.lines
      ? [{ file, module, unit, firstLine: 1, text: found.text, isWhole: true }]
      : [];
  });
}
