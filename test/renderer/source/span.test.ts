import { Text } from '@codemirror/state';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { spanOf } from '../../../renderer/source/span.ts';
import { offsetOfColumn } from '../../../shared/source/span.ts';

function marked(
  lines: string[],
  line: number,
  column: number | null,
  endLine: number,
  endColumn: number | null,
) {
  const text = Text.of(lines);
  const span = spanOf(text, {
    file: 'A.hs',
    module: null,
    unit: null,
    span: null,
    line,
    column,
    endLine,
    endColumn,
  });
  return span && text.sliceString(span.from, span.to);
}

test('ends are inclusive, on one line or several', () => {
  expect(marked(['f x = g (x + 1)'], 1, 9, 1, 15)).toBe('(x + 1)');
  expect(marked(['f = do', '  a', '  b -- end'], 1, 5, 3, 3)).toBe('do\n  a\n  b');
});

test('a tab runs to the next stop, and an emoji is one column', () => {
  expect(marked(['f\t= "😀" ++ rest'], 1, 18, 1, 21)).toBe('rest');
});

test('marks nothing when only the line is known, and refuses a line that is not there', () => {
  expect(marked(['a', 'b'], 2, null, 2, null)).toBe('');
  expect(marked(['a', 'b'], 3, 1, 3, 1)).toBeNull();
  expect(marked(['a', 'b'], 0, 1, 1, 1)).toBeNull();
});

test('agrees with laying the line out cell by cell', async () => {
  const characters = fc.array(fc.constantFrom('a', '\t', 'é', '😀'));
  await fc.assert(
    fc.property(characters, characters, (before, after) => {
      let cells = 0;
      for (const character of before) {
        do cells++;
        while (character === '\t' && cells % 8 !== 0);
      }
      expect(offsetOfColumn([...before, ...after].join(''), cells + 1)).toBe(before.join('').length);
    }),
    { seed: 1 },
  );
});
