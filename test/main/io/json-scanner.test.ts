import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferSource } from '../../../main/io/byte-sources.ts';
import { EndOfFile, Scanner } from '../../../main/io/json-scanner.ts';

const WINDOW_BYTES = 2 ** 16;

function elementsOf(bytes: Buffer) {
  const elements: unknown[] = [];
  try {
    new Scanner(new BufferSource(bytes), () => {}).elements((element) => elements.push(element));
    return { elements, isCut: false };
  } catch (error) {
    if (!(error instanceof EndOfFile)) throw error;
    return { elements, isCut: true };
  }
}

test('an array’s elements are those of JSON.parse wherever the window ends, and a cut keeps only whole ones', async () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('"],\\', 'größe', 1234567));
  await fc.assert(
    fc.property(fc.array(value, { minLength: 1 }), fc.nat(), fc.nat(2), (values, place, indent) => {
      const text = Buffer.from(JSON.stringify(values, null, indent));
      const want = JSON.parse(text.toString());
      const at = place % text.length;
      expect(elementsOf(Buffer.concat([Buffer.alloc(WINDOW_BYTES - at, ' '), text]))).toEqual({
        elements: want,
        isCut: false,
      });
      const { elements, isCut } = elementsOf(text.subarray(0, at));
      expect([elements, isCut]).toEqual([want.slice(0, elements.length), true]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(['inf', '-inf', 'Infinity', '-Infinity', 'NaN', '-nan', '-nan(ind)', '1.#INF00', '-1.#IND'])(
  'a bare %s is null, and the same letters in a string stay',
  (word) => {
    const { elements } = elementsOf(
      Buffer.from(`[{"a":${word},"b":"x\\" ${word}","c":[1.5, ${word}]},${word}]`),
    );
    expect(elements).toEqual([{ a: null, b: `x" ${word}`, c: [1.5, null] }, null]);
  },
);

test('other bare words are damage', () => {
  expect(() => elementsOf(Buffer.from('[{"a":info}]'))).toThrow(/is not JSON/);
});
