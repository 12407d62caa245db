import { runInNewContext } from 'node:vm';
import { parse } from '@babel/parser';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { placesAt } from '../../../../main/engine/source/maps/definitions.ts';
import { skim } from '../../../../main/engine/source/maps/skim.ts';

/** The name of the function that starts at `§`. */
function nameAt(marked: string, file = 'a.js') {
  const [place] = placesAt(marked.replace('§', ''), file, [marked.indexOf('§')]);
  return place.kind === 'head' ? place.definition.name : place.kind;
}

it.each([
  'function f§(a) {}; f',
  'const f = §async (a) => a; f',
  'let f; f = function §() {}; f',
  'const f = function own§() {}; f',
  'const f = (a) => §(b) => a; f()',
  '[§(n) => n][0]',
  '({ key: §(n) => n }).key',
  '({ "two words"§() {} })["two words"]',
  'Object.getOwnPropertyDescriptor({ get size§() {} }, "size").get',
  'const Named = §class {}; Named',
  'class Own { constructor§() {} }; Own',
  'class Own { #hidden§() {} tell() { return this.#hidden; } }; new Own().tell()',
  'class Own { field = §() => {}; }; new Own().field',
  'function f(fallback = §() => {}) { return fallback; }; f()',
])('names the function of %s as the language does', (marked) => {
  expect(nameAt(marked)).toBe(runInNewContext(marked.replace('§', '')).name);
});

it.each([
  ['a.ts', 'class A { @cached() private async load<T>§(a: T) {} }', 'load'],
  ['a.ts', 'const f = (§(a) => <number>a) satisfies F;', 'f'],
  ['a.tsx', "const View = () => <p>it's {a} b&nbsp;</p>;\nconst Row = §(a: P) => <b />;", 'Row'],
  ['a.js', 'Shop.prototype.open = function §() {}', 'Shop.open'],
  ['a.js', 'export default function §() {}', 'default'],
  ['a.vue', '<template>{</template>\n<script lang="ts">const save = §(a: A) => a</script>', 'save'],
  ['a.js', 'function f() { return §a + 1; }', 'code'],
  ['a.coffee', 'square = §(x) -> x * x', 'unknown'],
])('reads %s: %s', (file, marked, name) => {
  expect(nameAt(marked, file)).toBe(name);
});

const { statements } = fc.letrec<{ statements: string; statement: string }>((tie) => ({
  statements: fc.array(tie('statement'), { maxLength: 4 }).map((all) => all.join('\n')),
  statement: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      'a = "};";',
      'b = /[}/;]/.test(c) / 2;',
      '// }',
      '/* {; */',
      'const f§ = (n) => n;',
      'c(1)',
    ),
    fc
      .tuple(
        fc.constantFrom(
          'function f§() {%}',
          'if (a) {%}\nelse {%}',
          'if (a) b;\nelse {%}',
          'try {%}\nfinally {%}',
          'do {%}\nwhile (a);',
          'switch (a) { case 1: b; % }',
          'd = `;${{ a: () => {%} }}}`;',
          'class C { x = 1; f§() {%}\ng() {%} }',
          'for (let i = 0; i < 1; i++) {%}',
          'e = { a: 1, f§() {%}, b: [{}] };',
        ),
        tie('statements'),
      )
      .map(([form, inner]) => form.replaceAll('%', () => `\n${inner}\n`)),
  ),
}));

it('cuts out only statements that hold nothing wanted, and leaves a program', async () => {
  await fc.assert(
    fc.property(statements, fc.integer({ min: 1, max: 4 }), (marked, step) => {
      let count = 0;
      const text = marked.replaceAll('§', () => `${++count}_`);
      const wanted = [...text.matchAll(/f\d+_/g)].filter((_, at) => at % step === 0);
      const offsets = wanted.map(({ index }) => index);
      const skimmed = skim(text, offsets);
      parse(skimmed.text, { errorRecovery: true });
      expect(wanted.map(([name]) => skimmed.wholeOffset(skimmed.text.indexOf(name)))).toEqual(offsets);
      const places = placesAt(text, 'a.js', offsets);
      expect(places.map((place) => place.kind === 'head' && place.definition.name)).toEqual(
        wanted.map(([name]) => name),
      );
      if (wanted.length === 0) expect(skimmed.text).not.toMatch(/f\d/);
    }),
    { seed: 1, numRuns: 300 },
  );
});
