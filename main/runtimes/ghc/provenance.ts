import type { SourceLocation } from '../../../shared/source/location.ts';
import type { Provenance } from './process.ts';

export interface ProvenanceStrings {
  label: string;
  type: string;
  unit: string;
  module: string;
  file: string;
  span: string;
}

/** Reads `12:3`, `12:3-40` and `(24,22)-(26,11)`. */
function parseSpan(span: string): Pick<SourceLocation, 'line' | 'column' | 'endLine' | 'endColumn'> | null {
  const oneLine = /^(\d+):(\d+)(?:-(\d+))?$/.exec(span);
  const match = oneLine
    ? [oneLine[1], oneLine[2], oneLine[1], oneLine[3] ?? oneLine[2]]
    : /^\((\d+),(\d+)\)-\((\d+),(\d+)\)$/.exec(span)?.slice(1);
  if (!match) return null;
  const [line, column, endLine, endColumn] = match.map(Number);
  return { line, column, endLine, endColumn };
}

/** Splits `Main.hs:12:3-40`. Both parts are empty for a remark such as `<no location info>`. */
export function splitPlace(place: string): Pick<ProvenanceStrings, 'file' | 'span'> {
  const [, file = '', span = ''] = /^(.*?):(\d+:\d+(?:-\d+)?|\(\d+,\d+\)-\(\d+,\d+\))$/s.exec(place) ?? [];
  return { file, span };
}

export function toProvenance({ label, type, unit, module, file, span }: ProvenanceStrings): Provenance {
  const place = file ? parseSpan(span) : null;
  return {
    label: label || null,
    type: type || null,
    module: module || null,
    location: place && { file, module: module || null, unit: unit || null, span, ...place },
  };
}
