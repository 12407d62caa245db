// Where JavaScript is written, from its script's path or URL.
import { unescape } from 'node:querystring';
import { type SourceLocation, wholeLine } from '../../../../shared/source/location.ts';

export interface ScriptLocation {
  module: string | null;
  location: SourceLocation | null;
  /** It is in one of the runtime's own scripts, whose source nobody has on disk. */
  isBuiltIn: boolean;
}

const BUILT_IN = /^(node:|extensions::|ext:)/;

/** Node makes a URL of a script's name, which turns the `?` of its query into `%3F`. */
const QUERY = /(?:\?|%3F|(?<=\.\w+)%23).*/is;
const SOURCE_FILE = /\.([cm]?[jt]sx?|html?|vue|svelte|wasm|(js)?bundle)$/i;

/**
 * A path for a `file:` URL. Any other URL loses what may be the user's data: its query and password, its
 * path if that is a page's and not a script's, and all of a `data:` or `blob:` URL.
 */
function fileOf(script: string): string {
  const scheme = /^[a-z][\w+.-]+:/i.exec(script)?.[0];
  if (scheme === undefined) return script.replace(QUERY, '');
  if (!script.startsWith('//', scheme.length)) return `(${scheme} URL)`;
  const url = unescape(
    script
      .replace(QUERY, '')
      .replace(/#.*/s, '')
      .replace(/\/\/[^/]*@/, '//'),
  );
  if (/^https?:$/i.test(scheme) && !SOURCE_FILE.test(url)) return url.replace(/(\/\/[^/]*).*/s, '$1/(page)');
  return url.replace(/^file:\/\/(\/(?=[a-z]:))?/i, '');
}

/** Its package, or else the end of its path. */
function moduleOf(file: string): string {
  const segments = file.split(/[\\/]/);
  const packages = segments.lastIndexOf('node_modules');
  // The name of a home folder is no module's, and exports could not tell it from one.
  if (packages < 0) return segments.slice(/^(home|Users)$/.test(segments.at(-3) ?? '') ? -1 : -2).join('/');
  return segments.slice(packages + 1, packages + (segments[packages + 1]?.startsWith('@') ? 3 : 2)).join('/');
}

/** Another place in the same script. */
export function movedTo({ file }: { file: string }, line: number, column: number): SourceLocation {
  const location = wholeLine(file, line);
  location.span = `${line}:${column}`;
  return location;
}

/** `line` and `column` count from 1, and are 0 if unknown. */
export function locationIn(script: string, line: number, column: number): ScriptLocation {
  const isBuiltIn = BUILT_IN.test(script);
  if (script === '') return { module: null, location: null, isBuiltIn };
  if (isBuiltIn) return { module: script, location: null, isBuiltIn };
  const file = fileOf(script);
  const location = movedTo({ file }, line, column);
  return { module: moduleOf(file), location: line > 0 ? location : null, isBuiltIn };
}
