import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { piecesOf } from '../../../renderer/findings/pieces.ts';

test('sets names as code, and links the place', () => {
  expect(piecesOf('In `<b>` at A.hs:2.', 'A.hs:2').map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'words In ',
    'code <b>',
    'words  at ',
    'place A.hs:2',
    'words .',
  ]);
});

test('does not link another line that starts with the same digits', () => {
  expect(piecesOf('At A.hs:20.', 'A.hs:2')).toEqual([{ kind: 'words', text: 'At A.hs:20.' }]);
});

test('loses no text', async () => {
  const texts = fc.array(fc.constantFrom('`', 'a', ' ', 'A.hs:2', '0')).map((parts) => parts.join(''));
  const rejoined = (text: string) =>
    piecesOf(text, 'A.hs:2')
      .map((piece) => (piece.kind === 'code' ? `\`${piece.text}\`` : piece.text))
      .join('');
  await fc.assert(
    fc.property(texts, (text) => rejoined(text) === text),
    { seed: 1 },
  );
});
