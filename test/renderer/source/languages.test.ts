import { syntaxTree } from '@codemirror/language';
import { EditorState } from '@codemirror/state';
import { expect, test } from 'vitest';
import { languageOf } from '../../../renderer/source/languages.ts';

const isKeyword = (path: string, doc: string) =>
  syntaxTree(EditorState.create({ doc, extensions: languageOf(path) })).resolveInner(1).name === 'keyword';

test.each([
  ['Main.hs', ['where']],
  ['main.c', ['static']],
  ['main.cpp', ['static', 'template']],
  ['main.rs', ['where', 'static', 'impl']],
  ['start.S', []],
])('%s has its language’s keywords', (path, keywords) => {
  expect(['where', 'static', 'template', 'impl'].filter((word) => isKeyword(path, word))).toEqual(keywords);
});
