// However a value is encoded and cut into pieces, it is searched and read as the plain string is.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLOCK_BYTES } from '../../../../main/analysis/values/blocks.ts';
import { Matcher } from '../../../../main/analysis/values/matcher.ts';
import { Reading } from '../../../../main/analysis/values/reading.ts';
import type { WholeValue, WholeValues } from '../../../../main/models/whole-values.ts';

const over = (memory: Buffer): WholeValues => ({
  roleOf: () => null,
  open: () => null,
  bytes: (start, length) => memory.subarray(start, start + length),
});

// In UTF-16, the bytes of 愀 and Ā hold an `a` at an odd offset.
const unit = fc.constantFrom('a', 'b', 'é', '世', '😀', '愀', 'Ā');

function made(chunks: string[], encoding: 'utf8' | 'utf16le' | 'utf16be' | null) {
  const buffers = chunks.map((chunk) =>
    encoding === 'utf16be' ? Buffer.from(chunk, 'utf16le').swap16() : Buffer.from(chunk, encoding ?? 'utf8'),
  );
  let end = 0;
  const extents = buffers.map(({ length }) => ({ start: (end += length) - length, bytes: length }));
  const value: WholeValue = { encoding, pieces: encoding ? extents : chunks };
  return { values: over(Buffer.concat(buffers)), value };
}

test('matches, their surroundings and pages are those of the whole string', async () => {
  const cases = fc.record({
    padding: fc.constantFrom(0, 0, BLOCK_BYTES / 2 - 3, BLOCK_BYTES - 3),
    chunks: fc.array(fc.string({ unit, maxLength: 30 }), { minLength: 1, maxLength: 12 }),
    encoding: fc.constantFrom('utf8' as const, 'utf16le' as const, 'utf16be' as const, null),
    text: fc.string({ unit, minLength: 1, maxLength: 3 }),
    page: fc.integer({ min: 1, max: 40 }),
  });
  await fc.assert(
    fc.property(cases, ({ padding, chunks: [first, ...rest], encoding, text, page }) => {
      const chunks = ['.'.repeat(padding) + first, ...rest];
      const [whole, { values, value }] = [chunks.join(''), made(chunks, encoding)];
      const [matcher, at] = [new Matcher(values, text), whole.indexOf(text)];
      expect(matcher.scan(value, { wantsContext: true })).toBe(at >= 0);
      if (at >= 0) {
        const [before, after] = [[...whole.slice(0, at)], [...whole.slice(at + text.length)]];
        expect(matcher.match()).toEqual({
          before: (before.length > 24 ? '…' : '') + before.slice(-24).join(''),
          text,
          after: after.slice(0, 24).join('') + (after.length > 24 ? '…' : ''),
        });
      }
      expect(Buffer.concat([...new Reading(values, value).saved()]).toString()).toBe(whole);
      const pages: string[] = [];
      for (let hasMore = padding === 0; hasMore;) {
        const part = new Reading(values, value).part(pages.length * page, page);
        expect(part.text.isWellFormed()).toBe(true);
        pages.push(part.text);
        hasMore = part.hasMore;
      }
      if (padding === 0) expect(pages.join('')).toBe(whole);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('no match lies across a gap, and reading says that there is one', () => {
  const values = over(Buffer.alloc(0));
  const value: WholeValue = {
    encoding: null,
    pieces: ['ab', { gap: 'unevaluated' }, 'cd', { gap: 'cycle' }],
  };
  expect(new Matcher(values, 'bc').scan(value, {})).toBe(false);
  const reading = new Reading(values, value);
  expect(reading.part(0, 100)).toEqual({ text: 'ab�cd', hasMore: false });
  expect(reading.notes.join()).toMatch(/unevaluated thunk.*cyclic/);
});

test('a length beyond the dump ends where the dump does', () => {
  const values = over(Buffer.from([0, 1, 255]));
  const value: WholeValue = { encoding: 'bytes', pieces: [{ start: 0, bytes: 2 ** 60 }] };
  expect(new Matcher(values, 'a').scan(value, {})).toBe(false);
  const reading = new Reading(values, value);
  expect(reading.part(0, 100).text).toBe('00 01 ff');
  expect(reading.notes.join()).toContain('not in the dump');
});
