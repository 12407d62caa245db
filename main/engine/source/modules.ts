// Whether a Haskell file is the module that a location names.
import type { SourceLocation } from '../../../shared/source/location.ts';
import { commonSuffix, segmentsOf } from './paths.ts';

/** `inlined`: GHC records the module that it was compiling, even for code that it copied from another. */
export type ModuleFit = 'same' | 'inlined' | 'other';

const HEADER_CHARACTERS = 100_000;
/** Also after a literate `>`, or the `{` of an Alex or Happy file. */
const MODULE_LINE = /^[>{ \t]*module\s+(\p{Lu}[\p{L}\p{N}_.']*)/gmu;

export function moduleFit(text: string, location: SourceLocation): ModuleFit {
  const { module, file } = location;
  if (module === null) return 'same';
  // With CPP there can be several.
  const declared = Array.from(withoutComments(text).matchAll(MODULE_LINE), (match) => match[1]);
  if (declared.length === 0) return module === 'Main' || !/\.l?hs$/.test(file) ? 'same' : 'other';
  if (declared.includes(module)) return 'same';

  const path = segmentsOf(file.replace(/\.[^.\\/]*$/, ''));
  const spellsPath = (name: string): boolean =>
    commonSuffix(name.split('.'), path) === name.split('.').length;
  const isOwnFile = module.split('.').at(-1) === path.at(-1);
  return !isOwnFile && declared.some(spellsPath) ? 'inlined' : 'other';
}

/** The start of the text, without comments and pragmas. */
function withoutComments(text: string): string {
  let depth = 0;
  let inLineComment = false;
  let kept = '';
  for (const token of text.slice(0, HEADER_CHARACTERS).split(/(\{-|-+\}?|\n)/)) {
    if (inLineComment && token !== '\n') continue;
    inLineComment = depth === 0 && token.startsWith('--');
    if (token === '{-') depth++;
    else if (depth > 0 && token.endsWith('-}')) depth--;
    else if (depth === 0 && !inLineComment) kept += token;
  }
  return kept;
}
