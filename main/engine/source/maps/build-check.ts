// Whether a map is of the build that ran. A profile has no checksum of its scripts, but it does say where
// functions start, and another build starts them elsewhere.
import type { SourceMap } from './source-map.ts';
import type { TextLines } from './text-lines.ts';

/** In the script, from 0. */
export interface Start {
  name: string;
  line: number;
  column: number;
}

const FUNCTION_START = /\(|(?:async|class|static|function)\b|[\p{ID_Continue}$]+\s*(?:=>|\/)/uy;
/** V8 makes a function of a class's fields, which starts at the first and can have any name. */
const FIELD_START = /(?<=(?:[{};]|\*\/|\n)\s*)[\p{ID_Start}$_#["']/uy;
const WORD_START = /(?<![\w$])|(?![\w$])/y;
const DEBUG_ID = /\/\/# debugId=([\w-]+)\s*(?:\/\/.*\s*)*$/;
const MAX_CHECKED = 1000;
const NAMES_FOR_EACH = 16;
const ENOUGH_NAMES = 8;
const ENOUGH_MISSES = 3;

function matchesAt(pattern: RegExp, script: TextLines, line: number, column: number): boolean {
  const offset = script.offsetOf(line, column);
  pattern.lastIndex = offset ?? 0;
  return offset !== null && pattern.test(script.text);
}

/** The script's top level, and V8's own functions for the fields of a class, start at no function. */
export const isWritten = ({ name, line, column }: Start): boolean =>
  line + column > 0 && !name.startsWith('<');

/** Null if that cannot be told. */
function mapFitsScript(map: SourceMap, script: TextLines, starts: Start[]): boolean | null {
  const debugId = DEBUG_ID.exec(script.text.slice(-1000))?.[1];
  if (debugId && map.debugId) return debugId.toLowerCase() === map.debugId.toLowerCase();
  const spread = starts.filter((_, at) => at % Math.ceil(starts.length / MAX_CHECKED) === 0);
  // A segment that has a name never starts inside a word.
  const verdicts = spread.flatMap(({ line, column }) => {
    const first = Math.max(0, map.segmentAt(line, column));
    const near =
      map
        .segments()
        .at(line)
        ?.slice(first, first + NAMES_FOR_EACH) ?? [];
    return near.flatMap((segment) =>
      segment.length === 5 ? matchesAt(WORD_START, script, line, segment[0]) : [],
    );
  });
  return endsInMisses(verdicts, 1 / 8) ? false : verdicts.length >= ENOUGH_NAMES || null;
}

/**
 * Two builds are alike up to the first edit, so misses gather at the end. `verdicts` are in the script's order, and
 * `share` of them miss in a build that is another.
 */
export function endsInMisses(verdicts: boolean[], share: number): boolean {
  let misses = 0;
  return verdicts
    .toReversed()
    .some(
      (fits, at) =>
        (misses += Number(!fits)) >= Math.min(ENOUGH_MISSES, verdicts.length) && misses >= share * (at + 1),
    );
}

/** What the script beside a map says of it. Null if that is not enough. `starts` are in order. */
export function fitsByScript(map: SourceMap, starts: Start[]): boolean | null {
  const script = map.script();
  if (!script) return null;
  const written = starts.filter(isWritten);
  return (
    written.every(({ line, column }) =>
      [FUNCTION_START, FIELD_START].some((start) => matchesAt(start, script, line, column)),
    ) && mapFitsScript(map, script, written)
  );
}
