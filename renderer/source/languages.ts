import { StreamLanguage } from '@codemirror/language';
import { c, cpp } from '@codemirror/legacy-modes/mode/clike';
import { haskell } from '@codemirror/legacy-modes/mode/haskell';
import { rust } from '@codemirror/legacy-modes/mode/rust';
import type { Extension } from '@codemirror/state';

const LANGUAGES: [endings: RegExp, language: Extension][] = [
  [/\.(l?hs|l?hs-boot|hs-incl|hsig|hsc|chs|cpphs|x|l?y)$/i, StreamLanguage.define(haskell)],
  [/\.(c|cmm)$/, StreamLanguage.define(c)],
  [/\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|ipp|tcc)$/i, StreamLanguage.define(cpp)],
  [/\.rs$/i, StreamLanguage.define(rust)],
];

/** Any other file is shown plain. */
export function languageOf(path: string): Extension {
  return LANGUAGES.find(([endings]) => endings.test(path))?.[1] ?? [];
}
