// Relates a compiler's span to the text of a file.

interface Span {
  line: number;
  column: number | null;
  endLine: number;
  endColumn: number | null;
}

const TAB_STOP = 8;
const WORD = /^[\p{L}\p{N}]{2}$/u;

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

/**
 * An expression starts and ends on a token, so never in a space or inside a word. A span that does is from another
 * version of the file. `textOf` gives undefined for a line that the file does not have.
 */
export function spanFits(
  { line, column, endLine, endColumn }: Span,
  textOf: (line: number) => string | undefined,
): boolean {
  const [first, last] = [textOf(line), textOf(endLine)];
  if (first === undefined || last === undefined || endLine < line) return false;
  if (column === null || endColumn === null) return true;
  const [from, end] = [offsetOfColumn(first, column), offsetOfColumn(last, endColumn)];
  return (
    /\S/.test(first.charAt(from)) &&
    /\S/.test(last.charAt(end)) &&
    !WORD.test(first.charAt(from - 1) + first.charAt(from)) &&
    !WORD.test(last.slice(end, end + 2))
  );
}

export const MISFIT =
  'The recorded place does not fit this file, which is probably not the one that was compiled.';
