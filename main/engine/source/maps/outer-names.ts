// The source's names for the variables that a minified function takes from the scopes round it.
import type { Start } from './build-check.ts';
import type { SourceMap } from './source-map.ts';

/** A function's own source. */
export interface Extent {
  source: number;
  text: string;
  firstLine: number;
  lastLine: number;
  lastColumn: number;
}

const MAX_SEGMENTS = 500;
/** A longer function wraps a whole module, and has no outer variables to speak of. */
const MAX_LENGTH = 50_000;
/** No property. A minifier's names are short. */
const VARIABLE = /(?<![\w$#]|[^.]\.)[\w$]{1,3}(?![\w$])/y;
const DECLARATION = /(?:var|let|const|function\*?|class) ([\w$]+)/g;
/** No declaration or parameter is followed by these. */
const USED = /[.[(?&|+<>*/%!-]|==/y;

/**
 * A variable is another scope's if the function uses it before anything could have declared it, and its source
 * declares none of that name later either. Others are left out, so some outer ones are too.
 */
export function outerNames(map: SourceMap, start: Start, own: Extent): Map<string, string> {
  const [names, seen] = [new Map<string, string>(), new Set<string>()];
  const [script, segments] = [map.script(), map.segments()[start.line]];
  const lineStart = script?.offsetOf(start.line, 0) ?? null;
  if (!script || lineStart === null || own.text.length > MAX_LENGTH) return names;
  const { firstLine, lastLine, lastColumn } = own;
  const first = map.segmentAt(start.line, start.column - 1) + 1;
  for (let at = first; at < Math.min(segments.length, first + MAX_SEGMENTS); at++) {
    const [column, source, line = 0, sourceColumn = 0] = segments[at];
    if (source !== own.source || line < firstLine || line > lastLine) break;
    if (line === lastLine && sourceColumn > lastColumn) break;
    VARIABLE.lastIndex = lineStart + column;
    const variable = VARIABLE.exec(script.text)?.[0];
    if (variable === undefined || seen.has(variable)) continue;
    seen.add(variable);
    USED.lastIndex = VARIABLE.lastIndex;
    const name = USED.test(script.text) && map.mappingOf(start.line, at)?.name;
    if (name) names.set(variable, name);
  }
  if (names.size === 0) return names;
  const declared = new Set(Array.from(own.text.matchAll(DECLARATION), (found) => found[1]));
  return new Map([...names].filter(([, name]) => !declared.has(name)));
}
