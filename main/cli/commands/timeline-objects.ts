// What `timeline` adds when its log is attached to a snapshot.
import type { Band, CensusRow, TimeRange, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, plural } from '../../../shared/text/format.ts';
import { type Line, bold, dim } from '../print/text.ts';
import { pathsText } from './retainers.ts';

export const objectsOf = (trace: TraceQueries, { band }: Band): CensusRow | null =>
  trace.bandObjects([band])[0];

export function objectsJson(trace: TraceQueries, band: Band): object | null {
  const row = objectsOf(trace, band);
  return row && { count: row.count, bytes: row.bytes, retained: row.retained };
}

/** Why the objects of the band that grew most are alive. */
export function* growthRetainers(
  trace: TraceQueries,
  range: TimeRange,
  text: string | undefined,
): Generator<Line> {
  const band = trace.bands({ range, text, sort: 'growth', offset: 0, limit: 1 }).rows.at(0);
  const row = band && band.growth > 0 ? objectsOf(trace, band) : null;
  if (!band || !row) return;
  yield [];
  yield [
    bold(`${band.name} grew most`),
    dim(` · ${plural(row.count, 'object')} in the snapshot, ${formatBytes(row.bytes)}`),
  ];
  yield* pathsText(
    trace,
    trace.describe(row.subject).count,
    trace.nearest({ subject: row.subject, limit: 1 }),
    false,
    '"retainers --band" shows them',
  );
}
