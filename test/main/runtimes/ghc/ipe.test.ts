import { zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ipeFormatsOf, layoutsOf } from '../../../../main/runtimes/ghc/core/detect-layout.ts';
import { IpeIndex } from '../../../../main/runtimes/ghc/core/ipe-index.ts';
import { findIpeNodes } from '../../../../main/runtimes/ghc/core/ipe.ts';
import { Image, struct, u32 } from './synthetic.ts';

const SHARED = { type: 'Int', module: 'Shop.Cart', file: 'src/a:b/Cart.hs' };
const ENTRIES = [
  { ...SHARED, label: 'total', span: '12:3-40' },
  { ...SHARED, label: 'prix.é', span: '(24,22)-(26,11)' },
];

const placeOf = ({ file, span }) => `${file}:${span}`;

function stringTable() {
  const table = Buffer.from(
    ['', 'name', '15', 'shop-1.0', ...ENTRIES.flatMap((entry) => [...Object.values(entry), placeOf(entry)])]
      .map((text) => `${text}\0`)
      .join(''),
  );
  return { table, at: (text: string) => u32(table.indexOf(`\0${text}\0`) + 1) };
}

const sevenOffsets = (at, { type, label, module, file, span }) => [
  ...['name', '15', type, label, module, file, span].map(at),
  u32(0),
];

/** `pack` gives the bytes that are stored for a table. */
function separateNode(
  image: Image,
  infos: number[],
  moduleInNode: boolean,
  pack?: (bytes: Buffer) => Buffer,
) {
  const { table, at } = stringTable();
  const entries = struct(
    ...ENTRIES.flatMap((entry) =>
      moduleInNode
        ? [at('name'), u32(15), ...[entry.type, entry.label, entry.file, entry.span].map(at)]
        : sevenOffsets(at, entry),
    ),
  );
  const stored = [entries, table].flatMap((bytes) => [
    image.put('constants', pack?.(bytes) ?? bytes),
    bytes.length,
  ]);
  const shared = moduleInNode ? [at('shop-1.0'), at(SHARED.module)] : [];
  image.put('data', 0, pack ? 1 : 0, infos.length, image.put('data', ...infos), ...stored, ...shared);
}

function pointerEntries(image: Image, infos: number[], entries = ENTRIES) {
  entries.forEach(({ type, label, module, file, span }, index) => {
    const texts = ['name', '15', type, label, module, `${file}:${span}`];
    image.put('data', infos[index], ...texts.map((text) => image.text(text)));
  });
}

function inlineNode(image: Image, infos: number[]) {
  const { table, at } = stringTable();
  const entries = ENTRIES.flatMap((entry, index) => [infos[index], ...sevenOffsets(at, entry)]);
  image.put('data', 0, image.put('constants', table), infos.length, ...entries);
}

/** A node for each entry, or one for all. */
const joinedNodes = (groups: number[][]) => (image: Image, infos: number[]) => {
  const { table, at } = stringTable();
  for (const group of groups) {
    const entries = group.flatMap((index) => {
      const { type, label, module } = ENTRIES[index];
      return [infos[index], ...['name', '15', type, label, module, placeOf(ENTRIES[index])].map(at)];
    });
    image.put('data', 0, image.put('constants', table), group.length, ...entries);
  }
};

function indexOf(write: (image: Image, infos: number[]) => void, series = '9.10', isStated = true) {
  const image = new Image();
  const infos = ENTRIES.map(() => image.info(15));
  // A static closure on either side.
  image.put('data', infos[0], 2, 2);
  write(image, infos);
  image.put('data', infos[1], 0, 1);
  const formats = ipeFormatsOf(layoutsOf(isStated ? series : null), layoutsOf(series)[0]);
  return {
    infos,
    index: new IpeIndex(findIpeNodes(image.memory(), [image.range('data')], image.isCode, formats)),
  };
}

describe.each([
  ['9.2', 'plain', '', pointerEntries],
  ['9.4.2', 'plain', '', pointerEntries],
  ['9.4.3', 'in one node', '', joinedNodes([[0, 1]])],
  ['9.4.8', 'in a node each', '', joinedNodes([[0], [1]])],
  ['9.6', 'plain', '', inlineNode],
  ['9.8', 'plain or unpacked', '', (image, infos) => separateNode(image, infos, false)],
  ['9.8', 'compressed', '', (image, infos) => separateNode(image, infos, false, zstdCompressSync)],
  ['9.12', 'plain or unpacked', 'shop-1.0', (image, infos) => separateNode(image, infos, true)],
  ['9.14', 'compressed', 'shop-1.0', (image, infos) => separateNode(image, infos, true, zstdCompressSync)],
])('the entries of GHC %s, %s', (series, _, unit, write) => {
  test.each([true, false])('are found, with the version stated: %s', (isStated) => {
    const { infos, index } = indexOf(write, series, isStated);
    expect(infos.map((info) => index.strings(info))).toEqual(ENTRIES.map((entry) => ({ ...entry, unit })));
    expect(index.strings(infos[0] + 8)).toBeNull();
    expect([infos[0] - 1, infos[0] + 5, infos[1] + 5].map((pc) => index.codeAt(pc))).toEqual([
      0,
      infos[0],
      0,
    ]);
  });
});

test('static constructors that point to the byte of a digit are no entries of GHC 9.6', () => {
  const { index } = indexOf((image, [info]) => {
    const neighbour = image.put('data', '5'.charCodeAt(0));
    image.put('data', info, neighbour, 1, info, 0, 0, 0, 0);
  }, '9.6');
  expect([index.isEmpty, index.isUnreadable]).toEqual([true, false]);
});

test('a compressed table that is cut short gives no entries', () => {
  const cut = (bytes) => zstdCompressSync(bytes).subarray(0, 12);
  const { infos, index } = indexOf((image, found) => separateNode(image, found, true, cut));
  expect(index.strings(infos[0])).toBeNull();
  expect(index.isUnreadable).toBe(true);
});

test("entries for the runtime's own code do not count as source", () => {
  const entries = ENTRIES.map((entry) => ({ ...entry, module: 'Cmm$ghc_1.cmm' }));
  expect(indexOf((image, infos) => pointerEntries(image, infos, entries), '9.2').index.isEmpty).toBe(true);
});
