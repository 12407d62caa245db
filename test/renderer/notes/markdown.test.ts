import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { noteHtml } from '../../../renderer/notes/markdown.ts';
import { notesAsMarkdown } from '../../../shared/notes/markdown.ts';
import { WHOLE_TRACE } from '../../../shared/notes/notes.ts';

const PIECES = [
  '<script>',
  '<img src=x>',
  '![',
  '[',
  '](',
  ')',
  'a',
  'javascript:x',
  'file:///x',
  'data:text/html,x',
  'https://example.org/',
  '"',
  '`',
  '\n',
  ' ',
  '<',
  '>',
  '|a|\n|:-:|\n',
  '*',
  '# ',
  '&#106;',
  ': ',
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => pieces.join(''));
const SAFE_TAG =
  /^<\/?(p|br|hr|em|strong|s|code|pre|ul|ol|li|blockquote|h4|table|thead|tbody|tr|th|td|a)( (href="https?:\/\/[^"]*"|(title|class|start)="[^"]*"))*>$/;

test('a note makes only plain markup, and links only to the web', async () => {
  const property = fc.property(hostile, (text) => {
    for (const [tag] of noteHtml(text).matchAll(/<[^>]*>/g)) expect(tag).toMatch(SAFE_TAG);
  });
  await fc.assert(property, { seed: 8, numRuns: 2000 });
});

test('names from a trace stay text when notes are copied as Markdown', async () => {
  const property = fc.property(hostile, (name) => {
    const time = '2027-01-01T00:00:00.000Z';
    const note = {
      text: 'text',
      author: 'a',
      editor: 'a',
      created: time,
      anchor: { ...WHOLE_TRACE, kind: 'type', names: [name] },
      placement: {},
    };
    const tags = [...noteHtml(notesAsMarkdown(`${name}.core`, [note])).matchAll(/<(\w+)/g)].map(
      ([, tag]) => tag,
    );
    expect(tags).toEqual(['h4', 'code', 'h4', 'code', 'p', 'em', 'p']);
  });
  await fc.assert(property, { seed: 8, numRuns: 500 });
});
