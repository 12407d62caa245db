import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scrubber, withoutFolders } from '../../../../main/engine/sharing/scrubbing.ts';

const scrub = scrubber(
  ['/srv/accounts/own', '/home/app', '/', ''],
  ['/home/seen/app.js', 'app/Main.hs', '/u/builder/.cargo/registry/lib.rs'],
);

test.each([
  ['/home/name/src/Main.hs', '~/src/Main.hs'],
  ['/Users/name', '~'],
  ['C:\\Users\\First Last\\app.js', '~\\app.js'],
  ['file:///C:/Users/name/app.js', 'file://~/app.js'],
  ['/nfs/site/home/name/x.c', '~/x.c'],
  ['not found (/home/name/lib.so, /home/other/b.so)', 'not found (~/lib.so, ~/b.so)'],
  ['/srv/accounts/own/x.c', '~/x.c'],
  ['seen/app.js', '~/app.js'],
  ['/u/builder/shop/main.rs', '~/shop/main.rs'],
  ['/data/users/name/x.c', '~/x.c'],
  ['f data:text/javascript,word', 'f (data: URL)'],
  ['https://me:word@example.org/app.js?token=word#word', 'https://example.org/app.js'],
])('%s leaves as %s', (text, expected) => expect(scrub(text)).toBe(expected));

test.each([
  'src/pages/home/Page.tsx',
  'https://example.org/home/app.js',
  '/usr/lib/libc.so.6',
  '/srv/accounts/owner/x.c',
  'operator/',
  'app/Main.hs',
  '/srv/shop/users/model.js',
  '/srv/shop/src/pages/home/parts/Hero.tsx',
  '(</>)',
])('%s is left alone', (text) => expect(scrub(text)).toBe(text));

test.each([
  ['/scratch/kim/.ghcup/ghc/9.6.6/lib/libHSbase.so', '/scratch/kim/shop/Main.hs', '~/shop/Main.hs'],
  ['file:///net/kim/.nvm/lib/a.js', 'file:///net/kim/shop/b.js', 'file://~/shop/b.js'],
  ['D:\\Staff\\Kim Lee\\.cargo\\lib.rs', 'D:\\Staff\\Kim Lee\\main.rs', '~\\main.rs'],
  ['/vol/kim/go/pkg/mod/x@v1/x.go', '/vol/kim/shop/main.go', '~/shop/main.go'],
  ['/srv/shop/.stack-work/Paths.hs', '/srv/shop/Main.hs', '/srv/shop/Main.hs'],
  ['/opt/miniconda3/lib/os.py', '/opt/shop/main.py', '/opt/shop/main.py'],
  ['/usr/lib/.debug/a.so', '/usr/lib/a.so', '/usr/lib/a.so'],
])('given %s, %s leaves as %s', (sign, path, expected) =>
  expect(scrubber([], [sign, path])(path)).toBe(expected),
);

test.each([
  ['kim', '/scratch/team/kim/shop/Main.hs', '~/shop/Main.hs'],
  ['kim', 'E:\\Kim\\shop\\app.js', '~\\shop\\app.js'],
  ['kim', '/scratch/kimchi/Main.hs', '/scratch/kimchi/Main.hs'],
  ['alice', '/backup/alice/home/bob/x.hs', '~/x.hs'],
  ['john', 'C:\\Users\\John Doe\\a.js', '~\\a.js'],
  ['ada', '/usr/include/ada/url.h', '/usr/include/ada/url.h'],
  ['node', '/opt/node/main.js', '/opt/node/main.js'],
])('for the login %s, %s leaves as %s', (login, path, expected) =>
  expect(scrubber([`~${login}`], [path])(path)).toBe(expected),
);

test('a folder that the snapshot was saved in does not make a person’s name the project’s', () =>
  expect(scrubber([], ['/home/kim/app.js'], ['/srv/tickets/kim/heap'])('kim/app.js')).toBe('~/app.js'));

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

test.each([
  ['/mnt/case 12/root/lib/libc.so.6 is another build.', 'libc.so.6 is another build.'],
  ['The executable, C:\\Program Files\\Shop\\a.exe, was not found', 'The executable, a.exe, was not found'],
  ['1/2 of it, in ~/.debug', '1/2 of it, in ~/.debug'],
])('the message “%s” leaves as “%s”', (message, expected) => expect(withoutFolders(message)).toBe(expected));
