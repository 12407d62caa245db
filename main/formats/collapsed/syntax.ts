/** A Ruby frame can start with `#<Class:`, and a JavaScript one with `#name`. */
export const COMMENT = /^\s*(?:#(?:[\s#]|$)|\/\/)/;
const WEIGHT = /^-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?$/i;

/** Null unless the line ends in a weight. */
export function splitLine(line: string): { stack: string } | null {
  const text = line.trimEnd();
  const space = Math.max(text.lastIndexOf(' '), text.lastIndexOf('\t'));
  return space >= 0 && !Number.isNaN(weightOf(text.slice(space + 1)))
    ? { stack: text.slice(0, space).trim() }
    : null;
}

export const weightOf = (text: string): number =>
  text.length < 40 && WEIGHT.test(text) ? Number(text) : NaN;

/** The format has no escapes, so a name must not hold what ends a frame or a line. */
const frameText = (name: string): string =>
  name
    .replaceAll(';', ':')
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')
    .trim() || '?';

/** A line that reads back as this stack, which is outermost first. Other tools want whole weights. */
export function collapsedLine(stack: string[], weight: number): string {
  const names = stack.map(frameText);
  if (COMMENT.test(names[0])) names[0] = `[${names[0]}]`;
  return `${names.join(';')} ${Math.round(weight) || weight}\n`;
}
