// How names, places and figures look in every command.
import type { Area, Grouping, Named } from '../../../shared/contract.ts';
import { isDeadArea } from '../../../shared/contract/memory.ts';
import { formatBytes, formatCount, formatLocation, formatShare } from '../../../shared/text/format.ts';
import type { Column } from './table.ts';
import { type Line, cyan, dim } from './text.ts';

export const GROUPING_TITLES: Record<Grouping, string> = {
  type: 'Type',
  source: 'Allocation site',
  module: 'Module',
};

/** `Map.Bin × 21`. A name that was guessed from a nearby symbol starts with `~`. */
export function nameCell({ name, approximate }: Named, repeat = 1): Line {
  return [approximate ? `~${name}` : name, dim(repeat > 1 ? ` × ${formatCount(repeat)}` : '')];
}

/** The file and line, or failing that the module. */
export function placeCell({ location, module, name }: Named): Line {
  return location
    ? [cyan(formatLocation(location))]
    : [dim(module === null || module === name ? '' : module)];
}

/** Completes "Session, 48 B". What is dead keeps nothing alive. */
export function retainedText(retained: number, area: Area | null): string {
  if (!isDeadArea(area)) return `keeping ${formatBytes(retained)} alive`;
  return `${area === 'unreachable' ? 'unreachable' : 'awaiting finalizers'}, retaining ${formatBytes(retained)}`;
}

export function bytesColumn<Row>(title: string, bytes: (row: Row) => number | null): Column<Row> {
  return figureColumn(title, bytes, formatBytes);
}

export function countColumn<Row>(title: string, count: (row: Row) => number | null): Column<Row> {
  return figureColumn(title, count, formatCount);
}

export function shareColumn<Row>(whole: number, part: (row: Row) => number | null): Column<Row> {
  return figureColumn('Share', part, (value) => formatShare(value, whole));
}

function figureColumn<Row>(
  title: string,
  valueOf: (row: Row) => number | null,
  format: (value: number) => string,
): Column<Row> {
  const cell = (row: Row): Line => {
    const value = valueOf(row);
    return value === null ? [] : [format(value)];
  };
  return { title, figure: true, cell };
}

/** Says that a list was cut, and how to see the rest. */
export function* omittedLine(count: number, option = '--limit'): Generator<Line> {
  if (count > 0) yield [dim(`  … and ${formatCount(count)} more (${option} 0 shows all)`)];
}

/** The JSON fields for where something was built or is running. */
export function placeFields({ location }: Pick<Named, 'location'>): {
  file: string | null;
  line: number | null;
  span: string | null;
} {
  return { file: location?.file ?? null, line: location?.line ?? null, span: location?.span ?? null };
}
