import type { Text } from '@codemirror/state';
import type { SourceLocation } from '../../shared/source/location.ts';
import { offsetOfColumn, spanFits } from '../../shared/source/span.ts';

/** Offsets into a document, in UTF-16 units. `to` is exclusive, and equals `from` if only the line is known. */
export interface Span {
  from: number;
  to: number;
}

/** Null if it does not fit the text, as when the file has changed since the program was built. */
export function spanOf(text: Text, location: SourceLocation): Span | null {
  if (!spanFits(location, (at) => (at >= 1 && at <= text.lines ? text.line(at).text : undefined)))
    return null;
  const { line, column, endLine, endColumn } = location;
  const first = text.line(line);
  if (column === null) return { from: first.from, to: first.from };
  const last = text.line(endLine);
  const from = first.from + offsetOfColumn(first.text, column);
  const to = endColumn === null ? last.to : last.from + offsetOfColumn(last.text, endColumn + 1);
  return { from, to: Math.max(from, to) };
}
