import { expect, test } from 'vitest';
import { asSentence } from '../../renderer/ui/sentence.ts';

test('a message that starts with a word of ours gets a capital', () => {
  expect(['it is empty.', 'the file is empty.', 'a note is missing.'].map(asSentence)).toEqual([
    'It is empty.',
    'The file is empty.',
    'A note is missing.',
  ]);
});

test.each([
  'shop.stillframe: it is damaged.',
  '/srv/shop cannot be read.',
  'shop is another build.',
  'a.out is not there.',
  'a is not there.',
  'gcore failed.',
])('the name in "%s" keeps its case', (message) => expect(asSentence(message)).toBe(message));
