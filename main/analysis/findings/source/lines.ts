// Searching source files line by line.
import type { TraceQueries } from '../../../../shared/contract.ts';
import { lineOf, type SourceLocation } from '../../../../shared/source/location.ts';
import { spanFits } from '../../../../shared/source/span.ts';
import { code } from '../../../../shared/text/names.ts';
import type { Site } from '../../../models/heap.ts';

export const MAX_LINES = 3;
/** One line of a minified script is all of it. */
const MAX_LINE_CHARACTERS = 400;
const COMMENT = /^\s*(?:\/\/|\/?\*|--)/;
/** A string, which is kept empty, or else a comment at the end of a line. In Haskell a single quote is a letter. */
const NOT_CODE = /("|`(?![\w.']+`))(?:\\.|(?!\1).)*\1|\s(?:\/\/|--\s).*/g;
const SCRIPT_STRING = /'(?:\\.|[^'])*'/g;
const IMPORT = /^\s*import\s/;

/** What a search needs to know of the traced program. */
export interface Program {
  source: TraceQueries['source'];
  /** Those of its own that the trace names. */
  files: () => SourceLocation[];
  siteAt(site: number): Site;
  siteOf(object: number): Site;
  threadLabel(thread: number): string | null;
}

export interface Use {
  location: SourceLocation;
  /** Completes "this line …", and says no more than its text shows. */
  does: string;
  /** It is no likelier than the other lines found, so it does not become the finding's line. */
  isOneOfMany?: boolean;
}

export interface SourceSearch {
  /** The likeliest first. */
  uses: Use[];
  /** The first is better than the line that the finding has. */
  replacesLine: boolean;
}

export type LineRange = [from: number, to: number];

/** The lines of a file, with comments, strings and imports blanked. None if it is not found, or cannot be the one compiled. */
export class Lines {
  readonly all: string[];
  private readonly withStrings: string[];
  readonly imports: { text: string; location: SourceLocation }[];
  readonly file: SourceLocation | null | undefined;

  constructor(file: SourceLocation | null | undefined, source: TraceQueries['source']) {
    const found = file && source(file);
    const text = found?.status === 'found' ? found.text.split('\n') : [];
    const lines = file && spanFits(file, (line) => text[line - 1]) ? text : [];
    const isCode = (line: string): boolean =>
      line.length <= MAX_LINE_CHARACTERS && !COMMENT.test(line) && !IMPORT.test(line);
    this.file = file;
    this.withStrings = lines.map((line) => (isCode(line) ? line : ''));
    const isHaskell = /\.l?hs$/.test(file?.file ?? '');
    this.all = this.withStrings.map((line) =>
      (isHaskell ? line : line.replace(SCRIPT_STRING, '""')).replace(NOT_CODE, (_, quote?: string) =>
        quote ? '""' : '',
      ),
    );
    this.imports = lines.flatMap((line, at) =>
      file && IMPORT.test(line) ? { text: line, location: lineOf(file, at + 1) } : [],
    );
  }

  /** From a line to the next that is indented no further. */
  blockFrom(line: number): LineRange {
    const depthOf = (text: string): number => text.search(/\S/);
    const depth = depthOf(this.all.at(line - 1) ?? '');
    const end = this.all.findIndex((text, at) => at >= line && depthOf(text) >= 0 && depthOf(text) <= depth);
    return [line - 1, end < 0 ? this.all.length : end];
  }

  /** Of the lines that have a string which starts with this word. */
  matchingBeside(word: string, pattern: RegExp, does: (word: string) => string): Use[] {
    const start = new RegExp(String.raw`"${word}(?!\p{L})`, 'u');
    return this.withStrings.flatMap((line, at) =>
      start.test(line) ? this.matching(pattern, does, [at, at + 1]) : [],
    );
  }

  /** `does` gets the first group that matched, as code. */
  matching(
    pattern: RegExp,
    does: (word: string) => string,
    [from, to]: LineRange = [0, this.all.length],
  ): Use[] {
    const { file } = this;
    return this.all
      .slice(from, to)
      .flatMap((line, at) => {
        const match = pattern.exec(line);
        return match && file
          ? { location: lineOf(file, from + at + 1), does: does(code(match.slice(1).find(Boolean) ?? '')) }
          : [];
      })
      .slice(0, MAX_LINES);
  }
}

export const nameIn = (quoted: string | null | undefined): string | undefined =>
  /([#\w$]+)`$/.exec(quoted ?? '')?.[1];
export const wordFor = (name: string): string =>
  String.raw`(?<![\w$#])${name.replaceAll('$', '\\$')}(?![\w$])`;
export const calls = (word: string): string => `calls ${word}`;
