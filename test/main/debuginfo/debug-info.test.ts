import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { answers, elfOf, folderWith, open, program, symbolOf } from '../../fixtures/debuginfo/programs.ts';

const places = (frames) =>
  frames.map(({ file, line, column }) => [line && posix.normalize(file), line, column]);
const llvmPlaces = (frames) =>
  frames.map(({ FileName, Line, Column }) => [
    Line ? posix.normalize(FileName) : null,
    Line || null,
    Column || null,
  ]);

/** llvm-symbolizer names the outermost frame after a symbol, where we follow gdb in naming it after its entry. */
const entryName = (symbol) =>
  symbol
    .replace(/\.cold$/, '')
    .replace(/^refund$/, '__refund')
    .replace('rounded', 'choose_rounding');

function expectAnswers(info, name) {
  const expected = answers(name);
  expect(expected.some(({ frames }) => frames.length >= 3)).toBe(true);
  for (const { address, frames } of expected) {
    const got = info.framesAt(address);
    expect(places(got)).toEqual(llvmPlaces(frames));
    expect(got.map((frame) => frame.function ?? '')).toEqual(
      frames.map((frame) => entryName(frame.FunctionName)),
    );
    expect(got.map((frame) => frame.inlined)).toEqual(frames.map((_, index) => index < frames.length - 1));
  }
  expect(info.describe()).toMatchObject({ symbols: 'full', hasLines: true, notes: [] });
}

describe('lines and inlined calls', () => {
  test.each('gcc-2 gcc-3 gcc-4 gcc-5 gcc-64 gcc-lto clang-4 clang-5 clang-lto aarch64 mixed'.split(' '))(
    '%s agrees with llvm-symbolizer',
    (name) => expectAnswers(open(program(name)), name),
  );

  test.each(['zlib', 'zstd'])('sections compressed with %s', (name) =>
    expectAnswers(open(program(name)), 'gcc-5'),
  );

  test.each(['zlib', 'zstd', 'gcc-5'])('%s, unpacked ahead, has the same answers', async (name) => {
    const info = open(program(name));
    await info.unpackAhead();
    expectAnswers(info, 'gcc-5');
  });

  test('discarded code, which gold leaves overlapping the real code, is ignored', () => {
    const [gold, plain] = ['gold', 'gcc-5'].map((name) => elfOf(program(name)).section('.text').address);
    const info = open(program('gold'));
    const { address } = symbolOf('discounted');
    const found = new Set(Array.from({ length: 256 }, (_, at) => info.framesAt(gold + at).at(-1).function));
    expect(found).toContain('Till_get_info');
    expect(found).not.toContain('never_called');
    expect(info.framesAt(address - plain + gold).at(-1).file).toBe('/home/user/demo/discount.c');
    expect(info.framesAt(16)).toMatchObject([{ function: null, line: null }]);
  });

  test.each([
    ['under the sysroot', 'usr/lib/debug/.dwz/common.debug', (folder) => ({ sysroot: folder })],
    ['renamed in a debug folder', 'a/b', (folder) => ({ debugDirs: [folder] })],
  ])("dwz's shared file is found %s", (_, path, search) => {
    const info = open(program('dwz'), search(folderWith({ [path]: program('common.debug') })));
    expectAnswers(info, 'gcc-5');
    expect(info.dependencies).toHaveLength(1);
  });

  test("without dwz's shared file, lines and symbols remain", () => {
    const info = open(program('dwz'));
    expect(info.framesAt(symbolOf('halved').address).at(-1)).toMatchObject({ function: 'halved', line: 5 });
    expect(info.describe().notes).toEqual([expect.stringContaining('common.debug was not found')]);
  });

  test.each(['split-dwarf', 'basket', 'ghc'])('%s has the lines of llvm-symbolizer', (name) => {
    const info = open(program(name));
    expect(answers(name).length).toBeGreaterThan(50);
    for (const { address, frames } of answers(name))
      expect(places(info.framesAt(address))).toEqual(llvmPlaces(frames));
  });
});

describe('names', () => {
  function namesIn(name, field) {
    const info = open(program(name));
    return new Set(
      answers(name).flatMap(({ address }) => info.framesAt(address).map((frame) => frame[field])),
    );
  }

  test('C++ functions have their scopes, with or without a linkage name', () => {
    expect(namesIn('basket', 'function')).toEqual(
      new Set([
        'shop::(anonymous namespace)::scaled',
        'shop::Basket<int>::operator<(shop::Basket<int> const&) const',
        'shop::checkout(int)',
        'shop::checkout(int)::{lambda(int)#1}::operator()(int) const',
      ]),
    );
  });

  test('Haskell code is named after its binding', () => {
    // The info tables between functions have lines but no names.
    expect(namesIn('ghc', 'shortName')).toEqual(new Set(["sumTo'", 'main', 'main2', null]));
    const { address } = answers('ghc').find(
      ({ frames }) => frames[0].FunctionName === 'Main_zdwsumTozq_info',
    );
    expect(open(program('ghc')).symbolAt(address).name).toBe("Main.$wsumTo'");
  });
});

describe('symbols', () => {
  test.each([
    ['Till_get_info', 'a C name that looks like Haskell'],
    ['Till_get_info.cold', 'a cold part'],
    ['refund', 'the public one of two aliases'],
    ['choose_rounding', 'a resolver rather than what it resolves'],
  ])('%s: %s', (name) => {
    const { address, size } = symbolOf(name);
    expect(open(program('gcc-5')).symbolAt(address + size - 1)).toEqual({ name, address, size });
  });

  test("a private function does not get its neighbour's name", () => {
    const info = open(program('stripped'));
    expect(info.symbolAt(symbolOf('halved').address)).toBeNull();
    expect(info.describe()).toMatchObject({ symbols: 'exported', hasLines: false });
  });

  test('.gnu_debugdata is merged with the exported symbols', () => {
    const info = open(program('minimal'));
    for (const name of ['halved', 'discounted'])
      expect(info.symbolAt(symbolOf(name).address).name).toBe(name);
    expect(info.describe().symbols).toBe('minimal');
  });

  test.each(['gcc-5', 'aarch64'])('stubs in %s are named as llvm-objdump names them', (name) => {
    const stubs = [
      ...program(`${name}.plt`)
        .toString()
        .matchAll(/(\w+) <(.*)>/g),
    ];
    const info = open(program(name));
    expect(stubs.length).toBeGreaterThan(1);
    for (const [, address, stub] of stubs) expect(info.symbolAt(parseInt(address, 16) + 8).name).toBe(stub);
  });

  test("AArch64's mapping symbols name nothing", () => {
    const info = open(program('aarch64'));
    const { address, size } = elfOf(program('aarch64')).section('.text');
    for (let at = address; at < address + size; at++)
      expect(info.symbolAt(at)?.name ?? '').not.toMatch(/^\$/);
  });
});
