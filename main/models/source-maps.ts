// What source maps tell an importer of JavaScript.
import type { Problem } from '../../shared/input/problems.ts';
import type { SourceLocation } from '../../shared/source/location.ts';

/** A function as V8 records it: its location is where its parameters start, and its span is `line:column`. */
export interface ScriptFunction {
  name: string;
  location: SourceLocation | null;
}

export interface OriginalFunction {
  /** Empty if it has none. Null if that is not known. */
  name: string | null;
  module: string | null;
  location: SourceLocation;
  /** The line of its file that a whole line of the script came from. Null if that is several, or another function's. */
  lineOf(scriptLine: number): number | null;
  /** The build gave the variables of its script other names. */
  isMinified: boolean;
  /** By their names in the script: those in the source of some of the outer variables that it uses. */
  outerNames(): Map<string, string>;
}

/** A source file as a source map has it. */
export interface EmbeddedSource {
  file: string;
  text: string;
}

export interface Originals {
  /** In the order in which they were asked for. Null for one that no map places. */
  functions: (OriginalFunction | null)[];
  sources: EmbeddedSource[];
  warnings: Problem[];
}

/** It takes all functions at once, since only together do they show whether a map is of their build. */
export type FindOriginals = (functions: ScriptFunction[]) => Originals;
