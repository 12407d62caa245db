import { StreamLanguage, type StreamParser } from '@codemirror/language';
import { c, cpp, csharp, java, kotlin, objectiveC, scala } from '@codemirror/legacy-modes/mode/clike';
import { gas } from '@codemirror/legacy-modes/mode/gas';
import { go } from '@codemirror/legacy-modes/mode/go';
import { haskell } from '@codemirror/legacy-modes/mode/haskell';
import { typescript } from '@codemirror/legacy-modes/mode/javascript';
import { python } from '@codemirror/legacy-modes/mode/python';
import { ruby } from '@codemirror/legacy-modes/mode/ruby';
import { rust } from '@codemirror/legacy-modes/mode/rust';
import type { Extension } from '@codemirror/state';
import { type Language, sourceLanguage } from '../../shared/source/languages.ts';
import { lazy } from '../../shared/util/lazy.ts';

const PARSERS: Record<Language, StreamParser<unknown> | null> = {
  haskell,
  c,
  cpp,
  objectiveC,
  assembly: gas,
  rust,
  go,
  java,
  kotlin,
  scala,
  csharp,
  python,
  ruby,
  javascript: typescript,
  other: null,
};

const EXTENSIONS = new Map(
  Object.entries(PARSERS).map(([language, parser]) => [
    language,
    parser && lazy(() => StreamLanguage.define(parser)),
  ]),
);

export const languageOf = (path: string): Extension =>
  EXTENSIONS.get(sourceLanguage(path) ?? 'other')?.() ?? [];
