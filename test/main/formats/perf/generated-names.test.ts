import { expect, test } from 'vitest';
import { parseGeneratedName } from '../../../../main/formats/perf/generated-names.ts';

test.each([
  ["JS:*'fib /my app/main.js:1:13", 'fib', '/my app/main.js', 1],
  ['JS:^get size node:internal/url:70:3', 'get size', 'node:internal/url', 70],
  ['LazyCompile:~ file:///app/main.mjs:12', '(anonymous)', '/app/main.mjs', 12],
  ['py::Cart.add:/app/cart.py', 'Cart.add', undefined, undefined],
  ['Ljava/lang/String;::hashCode', 'Ljava/lang/String;::hashCode', undefined, undefined],
])('%s', (text, ...expected) => {
  const { name, location } = parseGeneratedName(text);
  expect([name, location?.file, location?.line]).toEqual(expected);
});

test('the tiers of one function are one function', () => {
  const names = ['~', '^', '+', '*'].map(
    (tier) => parseGeneratedName(`JS:${tier}fib /main.js:1:13`).fullName,
  );
  expect(new Set(names).size).toBe(1);
});
