// Turns the linker names of C, C++ and Rust into the names that people wrote.
import { runDemangler } from './demangler.ts';
import { shortName } from './short-name.ts';

export interface FunctionName {
  full: string;
  short: string;
}

/** What the compiler appends to the parts and specialised copies of a function. */
const CLONE_SUFFIX =
  /(?:\.(?:cold|isra|part|constprop|lto_priv|localalias|llvm|__uniq|specialized)(?:\.\d+)*)+$/;
/** The demangler's own spelling, which gives offsets and hides the function in brackets. */
const THUNK = /^\{virtual override thunk\((?:\{[^}]*\}, )+(.*)\)\}$/;
/** By the letter after `_ZT`. */
const THUNK_KINDS: Record<string, string> = { h: 'non-virtual', v: 'virtual', c: 'covariant return' };
/** It takes the suffix of a literal operator for a namespace. */
const LITERAL_OPERATOR = /\boperator(\w+)::operator ""/g;
const MAX_MANGLED_LENGTH = 2 ** 14;

export function isMangled(symbol: string): boolean {
  return /^_[ZR]/.test(symbol);
}

export function withoutCloneSuffix(symbol: string): string {
  return symbol.length > MAX_MANGLED_LENGTH ? symbol : symbol.replace(CLONE_SUFFIX, '');
}

export function demangle(symbol: string): FunctionName {
  if (symbol.length > MAX_MANGLED_LENGTH) return { full: symbol, short: symbol };
  const stem = withoutCloneSuffix(symbol);
  // LLVM's numbers only keep names apart.
  const suffix = symbol.slice(stem.length).replace(/\.(?:llvm|__uniq)\.\d+/g, '');
  if (isMangled(stem)) {
    const name = runDemangler(stem)
      .replace(THUNK, `${THUNK_KINDS[stem.charAt(3)]} thunk to $1`)
      .replace(LITERAL_OPERATOR, 'operator"" $1');
    const clones = suffix.replace(/\.\w+(?:\.\d+)*/g, ' [clone $&]');
    return { full: name + clones, short: shortName(name) };
  }
  // As in gdb, a C name loses its last number.
  return { full: stem + suffix.replace(/\.\d+$/, ''), short: stem };
}
