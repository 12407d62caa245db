import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { list } from '../../../main/cli/pages.ts';
import { cycles } from '../../../shared/text/recursion.ts';
import { excerpt } from '../../../main/cli/print/excerpt.ts';
import { table } from '../../../main/cli/print/table.ts';
import { type Line, clipped, escapeControls, render, shortened } from '../../../main/cli/print/text.ts';
import { treeRows } from '../../../main/cli/print/tree.ts';
import { didYouMean } from '../../../main/cli/suggest.ts';

const plain = (line: Line) => line.map((span) => (typeof span === 'string' ? span : span.text));
const shown = (lines: Iterable<Line>) =>
  [...lines].map((line) => render(plain(line), process.stdout).slice(0, -1));

function marked(text: string, line: number, column: number, endLine: number, endColumn: number) {
  const location = { file: 'A.hs', module: 'A', unit: null, span: null, line, column, endLine, endColumn };
  const lines = excerpt({ source: () => ({ status: 'found', path: 'A.hs', text }) }, location);
  return shown(lines).map((row) => row.slice(6));
}

test('control characters are spelled out', () => {
  expect(shown([['a\x1b[2J\r\n\x9b\u202eé']])).toEqual(['a\\u001b[2J\\u000d\\u000a\\u009b\\u202eé']);
});

test('harmless JSON has the same value', async () => {
  const sameValue = (text: string) => JSON.parse(escapeControls(JSON.stringify(text))) === text;
  await fc.assert(fc.property(fc.string({ unit: 'binary-ascii' }), sameValue), { seed: 1 });
});

test('a wide character takes two columns, and a combining mark none', () => {
  const rows = ['注文処理', '한글', 'ｆｕｌｌ', 'cafe\u0301', '𠮷', 'abcdefgh'];
  expect(shown(table([{ cell: (name: string) => [name] }, { cell: () => ['|'] }], rows))).toEqual([
    '  注文処理  |',
    '  한글      |',
    '  ｆｕｌｌ  |',
    '  cafe\u0301      |',
    '  𠮷        |',
    '  abcdefgh  |',
  ]);
  expect(clipped('a注文𠮷', 6)).toBe('a注文');
  expect([shortened('a注文𠮷', 6), shortened('a注文𠮷', 7)]).toEqual(['a注文…', 'a注文𠮷']);
});

test('figures are flush right, and empty columns go', () => {
  const rows = [
    ['5', 'Bin', '', 'x'],
    ['1,200', 'a\tb', '', 'y'],
  ];
  const columns = ['N', 'Name', 'Unknown', 'At'].map((title, at) => ({
    title,
    figure: at === 0,
    cell: (row: string[]) => [row[at]],
  }));
  expect(shown(table(columns, rows))).toEqual([
    '      N  Name      At',
    '      5  Bin       x',
    '  1,200  a\\u0009b  y',
  ]);
});

test('a long table streams every row of every page', () => {
  let fetched = 0;
  const { rows, omitted } = list(25_000, ({ offset, limit }) => {
    fetched += limit;
    return { total: 30_000, rows: Array.from({ length: limit }, (_, at) => offset + at) };
  });
  const lines = table([{ cell: (row: number) => [String(row)] }], rows);
  lines.next();
  expect(fetched).toBeLessThan(25_000);
  expect(shown(lines).map(Number)).toEqual(Array.from({ length: 24_999 }, (_, at) => at + 1));
  expect(omitted).toBe(5000);
});

const cyclesOf = (all) =>
  cycles(all.length, (a, b) => all[a] === all[b]).map(({ start, period, times }) => ({
    items: all.slice(start, start + period),
    times,
  }));

test('mutual recursion is folded', () => {
  const folded = [...cyclesOf([...'xababababayy'])];
  expect(folded.map(({ items, times }) => items.join('') + times)).toEqual(['x1', 'ab4', 'a1', 'y1', 'y1']);
});

test('folding cycles loses nothing', async () => {
  const unfoldsAgain = fc.property(fc.array(fc.nat(1), { size: 'medium' }), (numbers) => {
    const folded = [...cyclesOf(numbers)];
    expect(folded.flatMap(({ items, times }) => Array(times).fill(items).flat())).toEqual(numbers);
  });
  await fc.assert(unfoldsAgain, { seed: 1 });
});

test('a tree is drawn depth first', () => {
  const children: Record<string, string[]> = { a: ['b', 'd'], b: ['c'], d: ['e'] };
  const rows = treeRows(['a', 'f'], (node) => children[node] ?? []);
  expect([...rows].map(({ prefix, node }) => prefix + node)).toEqual([
    'a',
    '├ b',
    '│ └ c',
    '└ d',
    '  └ e',
    'f',
  ]);
});

test('a span is underlined by GHC’s columns, tabs included', () => {
  expect(marked('\n\tx =\tfoo bar\n', 2, 17, 2, 19)).toEqual(['2 │ x =     foo bar', '  │         ^^^']);
});

test('a long span is cut', () => {
  expect(marked('  f = do\n    a\n\n    b\n    c', 1, 7, 5, 5)).toEqual([
    '1 │ f = do',
    '  │     ^^',
    '2 │   a',
    '3 │',
    '  │ … to line 5',
  ]);
});

test('a span far to the right stays in view', () => {
  const [text, marks] = marked(`${'+'.repeat(500)}here${'+'.repeat(500)}`, 1, 501, 1, 504);
  expect(text.length).toBeLessThan(120);
  expect(marks.indexOf('^^^^')).toBe(text.indexOf('here'));
});

test.each([86, 300])('a span that starts at column %i leaves the next lines whole', (column) => {
  const first = `${'x'.repeat(column - 2)} do`;
  const [text, marks, ...rest] = marked(`${first}\n  one\n  two`, 1, column, 3, 5);
  expect(text).toBe(`1 │ ${first.length > 110 ? `…${first.slice(-110)}` : first}`);
  expect(marks.indexOf('^^')).toBe(text.indexOf('do'));
  expect(rest).toEqual(['2 │   one', '3 │   two', '  │   ^^^']);
});

test('a line that the file lacks is not marked', () => {
  expect(marked('x', 9, 1, 9, 1)).toEqual([expect.stringContaining('does not fit this file')]);
});

test('near names are suggested', () => {
  const names = ['Map.Bin', 'Cache.Entry', 'TVAR'];
  expect(didYouMean('entyr', names)).toBe('Did you mean Cache.Entry?');
  expect(didYouMean('Map', names)).toBe('Did you mean Map.Bin?');
  expect(didYouMean('Zebra', names)).toBeNull();
});
