// Takes off what a log puts around a program's lines. No list of logs is needed: whatever precedes a dump's
// heading on its line shows what precedes the other lines.
import { stripVTControlCharacters } from 'node:util';
import { fieldsOf, textOf } from '../common/profile/json.ts';

/** Longer lines list class loaders or libraries. */
export const MAX_LINE_LENGTH = 8192;
const MAX_SHAPES = 32;
const MAX_PREFIX_LENGTH = 400;

const DATE_WORD = /^(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun|AM|PM)$/;
/** A word with a number in it, as `web-2` and `relay[812]` have. Times and counters do not start with a letter. */
const WRITER = /\b[A-Za-z][A-Za-z_]*[-.[]?\d[\w.-]*/g;

/** A log may be in colour, and a web page's text has no-break spaces. */
export const plainText = (text: string): string => stripVTControlCharacters(text).replaceAll('\u00a0', ' ');

/** Docker's files and `journalctl -o json` have an object for each line, and syslog writes a tab as `#011`. */
export function unwrapped(text: string): string {
  let line = text;
  try {
    const record = /^\{.*"(?:log|MESSAGE)" ?:/.test(text) ? fieldsOf(JSON.parse(text)) : null;
    if (record) line = textOf(record.log ?? record.MESSAGE);
  } catch {
    // Then it is a line like any other.
  }
  return plainText(line).replaceAll('#011', '\t').trimEnd();
}

/** A pattern for the same prefix at another time, or from another process. */
function shapeOf(prefix: string): string {
  const words = prefix.trim().replace(/\w+|\[?\s+|[^]/g, (part) => {
    if (/^\d+$/.test(part)) return '\\d+';
    if (/\d/.test(part)) return '(?=\\w*\\d)\\w+';
    if (DATE_WORD.test(part)) return '[A-Z][A-Za-z]{1,2}';
    if (/^\s/.test(part)) return '\\s+';
    // A number may be padded after a bracket.
    if (part.startsWith('[')) return '\\[\\s*';
    return /^\w/.test(part) ? part : `\\u${part.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
  return `^\\s*${words}\\s{0,${prefix.length - prefix.trimEnd().length}}`;
}

export class Prefixes {
  private readonly shapes = new Map<string, RegExp>();

  learn(prefix: string): void {
    if (prefix.trim() === '' || prefix.length > MAX_PREFIX_LENGTH || this.shapes.size === MAX_SHAPES) return;
    const shape = shapeOf(prefix);
    if (!this.shapes.has(shape)) this.shapes.set(shape, new RegExp(shape));
  }

  /** `writer` tells apart the processes that share a log. It is null for a line without a known prefix. */
  split(text: string): { line: string; writer: string | null } {
    let [prefix, writer]: [string, string | null] = ['', null];
    for (const [name, shape] of this.shapes) {
      const found = shape.exec(text)?.[0] ?? '';
      if (found.length > prefix.length) [prefix, writer] = [found, name + found.match(WRITER)?.join()];
    }
    return { line: text.slice(prefix.length), writer };
  }
}
