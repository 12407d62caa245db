// Lines are built from spans and turned into terminal text in one place, so no input can reach it raw.
import { styleText } from 'node:util';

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

/** What would move the cursor, start an escape sequence or reorder a line. */
const CONTROL = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Writes control characters as `\u001b`, which is also how JSON spells them. */
export function harmless(text: string): string {
  return text.replace(CONTROL, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Colour appears only if `stream` is a terminal that wants it. */
export function render(line: Line, stream: NodeJS.WriteStream): string {
  let text = '';
  for (const span of line) {
    if (typeof span === 'string') text += harmless(span);
    else if (!stream.isTTY) text += harmless(span.text);
    else if (span.text) text += styleText(span.style, harmless(span.text), { stream });
  }
  return `${text.trimEnd()}\n`;
}

export function widthOf(line: Line): number {
  return line.reduce((sum, span) => sum + harmless(typeof span === 'string' ? span : span.text).length, 0);
}
