// Lines are built from spans and turned into terminal text in one place, so no input can reach it raw.
import { eastAsianWidth } from 'get-east-asian-width';
import { styleText } from 'node:util';
import { escapeControls } from '../../../shared/text/controls.ts';

export { escapeControls };

type Style = 'bold' | 'dim' | 'cyan' | 'yellow' | 'red';
export type Span = string | { text: string; style: Style };
export type Line = Span[];

const styled =
  (style: Style) =>
  (text: string): Span => ({ text, style });
export const bold = styled('bold');
export const dim = styled('dim');
export const cyan = styled('cyan');
export const yellow = styled('yellow');
export const red = styled('red');

/** Colour appears only if `stream` is a terminal that wants it. */
export function render(line: Line, stream: NodeJS.WriteStream): string {
  let text = '';
  for (const span of line) {
    if (typeof span === 'string') text += escapeControls(span);
    else if (!stream.isTTY) text += escapeControls(span.text);
    else if (span.text) text += styleText(span.style, escapeControls(span.text), { stream });
  }
  return `${text.trimEnd()}\n`;
}

/** Below the first combining mark, and in our own rules and bars, each character takes one column. */
const MAY_DIFFER = /[^\0-\u02ff…─-▟]/;
const NO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;

/** The string-width package adds sequences of emoji to this, and 20 ms to every command's start. */
function columnsIn(text: string): number {
  if (!MAY_DIFFER.test(text)) return text.length;
  let columns = 0;
  for (const character of text)
    if (!NO_WIDTH.test(character)) columns += eastAsianWidth(character.codePointAt(0) ?? 0);
  return columns;
}

/** As much of the start of a text as fits in a terminal's `columns`. */
export function clipped(text: string, columns: number): string {
  let kept = '';
  for (const character of escapeControls(text)) {
    if (columnsIn(kept + character) > columns) break;
    kept += character;
  }
  return kept;
}

/** The same, with an ellipsis if that is not all of it. */
export function shortened(text: string, columns: number): string {
  return widthOf([text]) > columns ? `${clipped(text, columns - 1)}…` : escapeControls(text);
}

/** In a terminal's columns, of which a Chinese, Japanese or Korean character takes two. */
export function widthOf(line: Line): number {
  return line.reduce(
    (sum, span) => sum + columnsIn(escapeControls(typeof span === 'string' ? span : span.text)),
    0,
  );
}
