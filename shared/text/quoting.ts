// Text from a dump, as it is shown.
const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

export const escaped = (character: string): string =>
  ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;

/** Nothing that could move a cursor or reorder a line is left as it is. */
export function quoted(text: string, quote = '"'): string {
  return quote + text.replace(/[\\\p{C}\p{Zl}\p{Zp}]/gu, escaped).replaceAll(quote, `\\${quote}`) + quote;
}

export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
