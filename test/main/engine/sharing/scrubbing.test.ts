import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scrubber } from '../../../../main/engine/sharing/scrubbing.ts';

const scrub = scrubber('/srv/accounts/own', ['/home/seen/app.js']);

test.each([
  ['/home/name/src/Main.hs', '~/src/Main.hs'],
  ['/Users/name', '~'],
  ['C:\\Users\\First Last\\app.js', '~\\app.js'],
  ['file:///C:/Users/name/app.js', 'file://~/app.js'],
  ['/nfs/site/home/name/x.c', '~/x.c'],
  ['not found (/home/name/lib.so, /home/other/b.so)', 'not found (~/lib.so, ~/b.so)'],
  ['/srv/accounts/own/x.c', '~/x.c'],
  ['seen/app.js', '~/app.js'],
  ['https://me:word@example.org/app.js?token=word#word', 'https://example.org/app.js'],
])('%s leaves as %s', (text, expected) => expect(scrub(text)).toBe(expected));

test.each([
  'src/pages/home/Page.tsx',
  'https://example.org/home/app.js',
  '/usr/lib/libc.so.6',
  '/srv/accounts/owner/x.c',
  'operator/',
  '(</>)',
])('%s is left alone', (text) => expect(scrub(text)).toBe(text));

test('no name of a home folder survives, wherever the path stands', async () => {
  const name = fc.stringMatching(/^Z[\w.é-]{1,12}$/);
  const home = fc.constantFrom(
    '/home/',
    '/Users/',
    'D:\\Users\\',
    '/var/home/',
    'file:///home/',
    '/mnt/c/Users/',
    '-I/home/',
    '[eval]:/home/',
  );
  const property = fc.property(
    fc.constantFrom('', 'at ', 'f (', '"', 'a=', '`', '@'),
    home,
    name,
    fc.constantFrom('', '/a.js', '\\b\\c.js:3)'),
    (...parts) => {
      expect(scrub(parts.join(''))).not.toContain('Z');
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 500 });
});
