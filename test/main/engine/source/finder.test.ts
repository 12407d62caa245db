import { join, relative } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SourceFinder } from '../../../../main/engine/source/finder.ts';
import { type SourceSettings, sourceKey } from '../../../../shared/source/location.ts';
import { addFiles, folderWith } from './files.ts';

const at = (file: string, module: string | null, unit: string | null = null, line = 1) => ({
  ...{ file, module, unit, span: null },
  ...{ line, column: 1, endLine: line, endColumn: 1 },
});

/** `find` gives the path that was found, a list of candidates, or null. */
function setUp(files: Record<string, string>) {
  const root = folderWith(files);
  const finder = new SourceFinder();
  const short = (path: string) => relative(root, path).replaceAll('\\', '/');
  function find(location: ReturnType<typeof at>, settings: Partial<SourceSettings> = {}) {
    const lookup = finder.find(location, { folders: [root], mappings: [], choices: {}, ...settings });
    if (lookup.status === 'missing') return null;
    return lookup.status === 'found' ? short(lookup.path) : lookup.candidates.map(short).sort();
  }
  return { root, find };
}

const PROJECT = {
  'foo/foo.cabal': 'cabal-version: 3.0\r\nName:\r\n  foo\r\nversion: 1.2\r\n',
  'foo/src/Types.hs': 'module Types where -- foo',
  'foo/app/Main.hs': 'main = pure ()',
  'foo-web/package.yaml': 'name: "foo-web"\nversion: 0.1\n',
  'foo-web/src/Types.hs': 'module Types where -- web',
};
const BOTH = ['foo-web/src/Types.hs', 'foo/src/Types.hs'];

afterEach(() => vi.useRealTimers());

describe('two packages with src/Types.hs', () => {
  test.each([
    ['foo-1.2-inplace', 'foo/src/Types.hs'],
    ['foo-1.2-inplace-exe', 'foo/src/Types.hs'],
    ['foo-1.2-abcdef', 'foo/src/Types.hs'],
    ['foo', 'foo/src/Types.hs'],
    ['foo-web-0.1-8Kq3ZxHash', 'foo-web/src/Types.hs'],
    ['foo-2.0-inplace', ['foo/src/Types.hs']],
    ['containers-0.7-inplace', null],
    ['main', BOTH],
    [null, BOTH],
  ])('unit %s gives %j', (unit, expected) => {
    expect(setUp(PROJECT).find(at('src/Types.hs', 'Types', unit))).toEqual(expected);
  });

  test('the one directly in the folder has no advantage', () => {
    const { root, find } = setUp(PROJECT);
    const folders = [join(root, 'foo'), root];
    expect(find(at('src/Types.hs', 'Types', 'foo-web-0.1-inplace'), { folders })).toBe(
      'foo-web/src/Types.hs',
    );
    expect(find(at('src/Types.hs', 'Types'), { folders })).toEqual(BOTH);
  });

  test('the module line tells them apart', () => {
    const { find } = setUp({ ...PROJECT, 'foo-web/src/Types.hs': 'module Web.Types where' });
    expect(find(at('src/Types.hs', 'Web.Types'))).toBe('foo-web/src/Types.hs');
    expect(find(at('src/Types.hs', 'Other.Types'))).toBeNull();
  });

  test('so does a line that only one has', () => {
    const { find } = setUp({ ...PROJECT, 'foo/src/Types.hs': 'module Types where\n\nx = 1\n' });
    expect(find(at('src/Types.hs', 'Types', null, 3))).toBe('foo/src/Types.hs');
  });

  test('identical copies need no choice', () => {
    const { find } = setUp({ ...PROJECT, 'foo-web/src/Types.hs': PROJECT['foo/src/Types.hs'] });
    expect(BOTH).toContain(find(at('src/Types.hs', 'Types')));
  });

  test('a choice holds only while it is readable', () => {
    const { root, find } = setUp(PROJECT);
    const location = at('src/Types.hs', 'Types');
    const choices = { [sourceKey(location)]: join(root, 'foo-web/src/Types.hs') };
    expect(find(location, { choices })).toBe('foo-web/src/Types.hs');
    expect(find(location, { choices, folders: [join(root, 'foo')] })).toBe('foo/src/Types.hs');
  });

  test.each([
    ['old', 'foo', at('src/Types.hs', 'Types', 'old-3-abc'), 'foo/src/Types.hs'],
    ['main', 'foo-web', at('src/Types.hs', 'Types', 'main'), 'foo-web/src/Types.hs'],
    ['/build/x/', 'foo', at('/build/x/src/Types.hs', 'Types'), 'foo/src/Types.hs'],
    ['src', 'foo/src', at('./src/Types.hs', 'Types'), 'foo/src/Types.hs'],
    ['src', 'foo/src', at('src/Types.hs', 'Types', 'foo-web-0.1-inplace'), null],
    ['/build/x', 'foo', at('/build/xsrc/Types.hs', 'Types'), null],
    ['src', 'foo/app', at('src/../src/Types.hs', 'Types'), null],
  ])('mapping %s to %s', (from, to, location, expected) => {
    const { root, find } = setUp(PROJECT);
    expect(find(location, { folders: [], mappings: [{ from, to: join(root, to) }] })).toBe(expected);
  });
});

test.each([
  [at('/build/work/foo/src/Types.hs', 'Types'), 'foo/src/Types.hs'],
  [at('C:\\work\\foo\\src\\Types.hs', 'Types'), 'foo/src/Types.hs'],
  [at('./app/Main.hs', 'Main', 'main'), 'foo/app/Main.hs'],
  [at('test/Main.hs', 'Main', 'main'), ['foo/app/Main.hs']],
  [at('foo/foo.cabal', null), null],
  [at('', 'Main'), null],
])('%j gives %j', (location, expected) => {
  expect(setUp(PROJECT).find(location)).toEqual(expected);
});

test('a recorded path cannot leave the folders', () => {
  const { root, find } = setUp(PROJECT);
  const folders = [join(root, 'foo/app')];
  expect(find(at('../src/Types.hs', 'Types'), { folders })).toBeNull();
  expect(find(at(join(root, 'foo/src/Types.hs'), 'Types'), { folders })).toBeNull();
});

test('source copied beside the dump is found without its folders', () => {
  const { find } = setUp({ 'Main.hs': 'main = a', 'old/Main.hs': 'main = b' });
  expect(find(at('Main.hs', 'Main', 'main'))).toBe('Main.hs');
  expect(find(at('app/Main.hs', 'Main', 'main'))).toBe('Main.hs');
});

test('generated modules are found in the build folder of a project', () => {
  const file = 'dist-newstyle/build/foo-1.2/build/autogen/Paths_foo.hs';
  const { find } = setUp({ 'top.cabal': 'name: top', [file]: 'module Paths_foo where' });
  expect(find(at(`/build/top/${file}`, 'Paths_foo', 'foo-1.2-inplace'))).toBe(file);
});

test('code inlined from another module is found in that module', () => {
  const { find } = setUp({
    'src/Shop/Cache.hs': 'module Shop.Cache where',
    'src/Odd.hs': 'module Even where',
  });
  expect(find(at('src/Shop/Cache.hs', 'Shop.Server'))).toBe('src/Shop/Cache.hs');
  expect(find(at('src/Odd.hs', 'Shop.Server'))).toBeNull();
});

test.each([
  [
    '{-# LANGUAGE CPP #-}\n{- a {- nested -}\nmodule B where\n-}\n-- | {- module C\nmodule\n  A.M (x) where',
    'A.M',
  ],
  ['Prose.\n\n> module A.M where', 'A.M'],
  ['#if X\nmodule B where\n#else\nmodule A.M where\n#endif', 'A.M'],
  ['{---\nmodule B where\n---}\nmain = pure ()', 'Main'],
])('%j is module %s', (text, module) => {
  const { find } = setUp({ 'M.hs': text });
  expect(find(at('M.hs', module))).toBe('M.hs');
  expect(find(at('M.hs', 'B.M'))).toBeNull();
  if (!text.startsWith('#if')) expect(find(at('M.hs', 'B'))).toBeNull();
});

test('CRLF and a byte order mark make no difference', () => {
  const root = folderWith({ 'A.hs': '\ufeffmodule A where\r\nx = "é"\r\n' });
  expect(new SourceFinder().find(at('A.hs', 'A'), { folders: [root], mappings: [], choices: {} })).toEqual({
    status: 'found',
    path: join(root, 'A.hs'),
    text: 'module A where\nx = "é"\n',
  });
});

test('tools’ folders are skipped, and later files noticed', () => {
  const { root, find } = setUp({ '.git/x/A.hs': 'module A where', 'node_modules/A.hs': 'module A where' });
  expect(find(at('A.hs', 'A'))).toBeNull();
  addFiles(root, { 'deep/down/A.hs': 'module A where' });
  expect(find(at('A.hs', 'A'))).toBe('deep/down/A.hs');
});

test('the index of a large folder is kept for a while', () => {
  vi.useFakeTimers();
  const { root, find } = setUp(Object.fromEntries(Array.from({ length: 2100 }, (_, n) => [`${n}.log`, ''])));
  expect(find(at('A.hs', 'A'))).toBeNull();
  addFiles(root, { 'deep/A.hs': 'module A where' });
  expect(find(at('A.hs', 'A'))).toBeNull();
  vi.advanceTimersByTime(60_000);
  expect(find(at('A.hs', 'A'))).toBe('deep/A.hs');
});
