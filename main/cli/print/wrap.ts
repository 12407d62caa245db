import { type Line, type Span, widthOf } from './text.ts';

/** Longer lines are hard to read, however wide the terminal. */
const MAX_COLUMNS = 100;

/** Breaks a line between words. `lead` starts the first part, and the others are indented as far. */
export function* wrap(
  lead: Line,
  line: Line,
  columns = process.stdout.columns || MAX_COLUMNS,
): Generator<Line> {
  const indent = widthOf(lead);
  const room = Math.min(columns, MAX_COLUMNS) - indent;
  let start = lead;
  let part: Line = [];
  for (const word of line.flatMap(wordsOf)) {
    if (part.length > 0 && widthOf([...part, word]) > room) {
      yield [...start, ...part];
      start = [' '.repeat(indent)];
      part = [];
    }
    part.push(part.length > 0 ? word : withText(word, textOf(word).trimStart()));
  }
  yield [...start, ...part];
}

/** Each word comes with the spaces before it. */
function wordsOf(span: Span): Span[] {
  return (textOf(span).match(/ *[^ ]+| +/g) ?? []).map((word) => withText(span, word));
}

function textOf(span: Span): string {
  return typeof span === 'string' ? span : span.text;
}

function withText(span: Span, text: string): Span {
  return typeof span === 'string' ? text : { ...span, text };
}
