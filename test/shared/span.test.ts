import { expect, test } from 'vitest';
import { wholeLine } from '../../shared/source/location.ts';
import { spanFits } from '../../shared/source/span.ts';

const at = (column: number, endColumn: number) => ({ ...wholeLine('Main.hs', 1), column, endColumn });

test.each([
  ['total = sum xs + 1', true],
  ['\tsum xs + 1', true],
  ['total = 1', false],
  ['total =  sum xs + 1', false],
  ['totalsummary + 100', false],
  ['total = sum xs + 100', false],
  ['', false],
  [undefined, false],
])('whether columns 9 to 18 fit %j: %s', (line, fits) => expect(spanFits(at(9, 18), () => line)).toBe(fits));

test('a line without columns fits any text', () =>
  expect(spanFits(wholeLine('Main.java', 1), () => '')).toBe(true));
