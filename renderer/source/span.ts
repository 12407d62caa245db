import type { Text } from '@codemirror/state';
import type { SourceLocation } from '../../shared/source.ts';

const TAB_STOP = 8;

/** Offsets into a document, in UTF-16 units. `to` is exclusive, and equals `from` if only the line is known. */
export interface Span {
  from: number;
  to: number;
}

/** The offset of the first character that starts at or after a compiler's column. */
export function offsetOfColumn(line: string, column: number): number {
  let reached = 1;
  let offset = 0;
  for (const character of line) {
    if (reached >= column) break;
    reached += character === '\t' ? TAB_STOP - ((reached - 1) % TAB_STOP) : 1;
    offset += character.length;
  }
  return offset;
}

/** Null if the text has no such line, as when the file has changed since the program was built. */
export function spanOf(text: Text, { line, column, endLine, endColumn }: SourceLocation): Span | null {
  if (line < 1 || endLine < line || endLine > text.lines) return null;
  const first = text.line(line);
  if (column === null) return { from: first.from, to: first.from };
  const last = text.line(endLine);
  const from = first.from + offsetOfColumn(first.text, column);
  const to = endColumn === null ? last.to : last.from + offsetOfColumn(last.text, endColumn + 1);
  return { from, to: Math.max(from, to) };
}
