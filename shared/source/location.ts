import { spanFits } from './span.ts';

/** A place in source code, as a compiler recorded it. Lines and columns count from 1; ends are inclusive. */
export interface SourceLocation {
  /** As given to the compiler, so often relative to its package. Untrusted. */
  file: string;
  module: string | null;
  /** The package that the module belongs to, such as `main` or `containers-0.7-inplace`. */
  unit: string | null;
  /** The span in the compiler's own spelling. */
  span: string | null;
  line: number;
  /** Counts code points, with tab stops every 8 columns, as GHC does. */
  column: number | null;
  endLine: number;
  endColumn: number | null;
}

/** Replaces the start of a recorded path. A `from` that equals a unit or package name matches that package. */
export interface PathMapping {
  from: string;
  to: string;
}

/** Where source may be read from. Only the user's own actions add to this, never a trace. */
export interface SourceSettings {
  folders: string[];
  mappings: PathMapping[];
  /** Files that the user picked where several fitted, by `sourceKey`. */
  choices: Record<string, string>;
}

export type SourceLookup =
  | {
      status: 'found';
      path: string;
      text: string;
      /** It came inside a shared trace, so `path` is no file on this machine. */
      isShared?: boolean;
      /** It came inside a source map, and no file on this machine has the same text. */
      isEmbedded?: boolean;
      /** Only these lines came. Those before them are empty in `text`. */
      lines?: [first: number, last: number];
    }
  | { status: 'ambiguous'; candidates: string[] }
  | { status: 'missing'; searched: string[] };

/** Names one source file of one package: two packages can both have `src/Types.hs`. */
export function sourceKey(location: Pick<SourceLocation, 'unit' | 'module' | 'file'>): string {
  return JSON.stringify([location.unit, location.module, location.file]);
}

/** For a compiler that records no columns. */
export function wholeLine(file: string, line: number): SourceLocation {
  return { file, module: null, unit: null, span: null, line, column: null, endLine: line, endColumn: null };
}

/** One whole line of the file that a location is in. */
export function lineOf({ file, module, unit }: SourceLocation, line: number): SourceLocation {
  return { ...wholeLine(file, line), module, unit };
}

/** A few lines of a file, around a location. */
export interface Excerpt {
  location: SourceLocation;
  firstLine: number;
  lines: string[];
}

const LINES_AROUND = 5;
const MAX_SPAN_LINES = 10;
/** One line of a minified script is all of it. */
const MAX_LINE_CHARACTERS = 400;

/** Null if the file is not there, or the location does not fit it. */
export function excerptOf(
  location: SourceLocation,
  found: SourceLookup,
  around = LINES_AROUND,
): Excerpt | null {
  if (found.status !== 'found') return null;
  const all = found.text.replace(/\r?\n$/, '').split(/\r?\n/);
  const [from, to] = found.lines ?? [1, all.length];
  if (location.line < from || location.line > to) return null;
  if (location.endLine <= to && !spanFits(location, (line) => all[line - 1])) return null;
  const firstLine = Math.max(from, location.line - around);
  const last = Math.min(Math.max(location.line, location.endLine), location.line + MAX_SPAN_LINES) + around;
  return {
    location,
    firstLine,
    lines: all.slice(firstLine - 1, last).map((line) => line.slice(0, MAX_LINE_CHARACTERS)),
  };
}
