import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectPaths } from '../../../../main/engine/sharing/project-paths.ts';

const shared = (...paths: string[]) => paths.map(projectPaths(paths));

test.each([
  [['/scratch/login/shop/src/main.c'], ['…/src/main.c']],
  [['/scratch/login/main.py'], ['…/main.py']],
  [
    ['/scratch/login/shop/manage.py', '/scratch/login/shop/billing/models.py'],
    ['…/manage.py', '…/billing/models.py'],
  ],
  [
    ['/scratch/run.py', '/scratch/login/shop/main.py'],
    ['…/run.py', '…/main.py'],
  ],
  [
    ['/net/a/one/main.c', '/net/a/two/main.c'],
    ['…/main.c', '…2/main.c'],
  ],
  [['/var/lib/login/main.go'], ['…/main.go']],
  [['/srv/login/shop/node_modules/a/lib/b.js'], ['…/node_modules/a/lib/b.js']],
  [['/srv/login/shop/src/net/socket.rs'], ['…/src/net/socket.rs']],
  [['D:\\Staff\\First Last\\shop\\src\\main.cpp'], ['…\\src\\main.cpp']],
  [['../../../scratch/login/shop/main.c'], ['…/main.c']],
  [['~/clients/customer/shop/src/main.c'], ['…/shop/src/main.c']],
])('%j leave as %j', (paths, expected) => expect(shared(...paths)).toEqual(expected));

test.each([
  '~/shop/src/main.c',
  '~/.cargo/registry/src/index/tokio-1.0/src/lib.rs',
  '/app/routes/cart.js',
  '/usr/include/c++/12/bits/stl_vector.h',
  '/rustc/0123abcd/library/core/src/ptr/mod.rs',
  'src/Data/Map/Internal.hs',
  '../sysdeps/unix/sysv/linux/read.c',
  'https://example.org/static/js/app.js',
  'node:internal/streams/readable',
])('%s stays', (path) => expect(shared(path)).toEqual([path]));

test.each([
  ['(lambda at /scratch/login/shop/a.cpp:3:4)', '(lambda at …/a.cpp:3:4)'],
  ['py::add:/scratch/login/shop/cart.py', 'py::add:…/cart.py'],
  ['f file:///mnt/First Last/shop/b.js:1', 'f file://…/b.js:1'],
  ['webpack:///scratch/login/c.js', 'webpack://…/c.js'],
  ['login/d.js', '…/d.js'],
  ['src/d.js', 'src/d.js'],
  ['operator/', 'operator/'],
  ['(</>)', '(</>)'],
  ['system / Context', 'system / Context'],
  ['net/http.(*conn).serve', 'net/http.(*conn).serve'],
  ['Lcom/shop/Cart;.add', 'Lcom/shop/Cart;.add'],
  ['operator/(Money const&)', 'operator/(Money const&)'],
])('the name %s leaves as %s', (name, expected) =>
  expect(projectPaths(['/mnt/First Last/shop/b.js'])(name)).toBe(expected),
);

test('no folder above a project leaves, files stay apart, and a second pass changes nothing', async () => {
  const above = fc.array(fc.stringMatching(/^Z[\w-]{1,6}$/), { minLength: 1, maxLength: 4 });
  const inside = fc.array(fc.constantFrom('src', 'billing', 'lib', 'node_modules', 'cart'), { maxLength: 3 });
  const path = fc
    .tuple(above, fc.constantFrom('shop', 'tools'), inside, fc.constantFrom('a.js', 'b.js'))
    .map((parts) => `/${parts.flat().join('/')}`);
  const property = fc.property(fc.uniqueArray(path, { minLength: 1 }), (paths) => {
    const left = shared(...paths);
    expect(left.join()).not.toContain('Z');
    expect(new Set(left).size).toBe(paths.length);
    expect(left.map(projectPaths(paths))).toEqual(left);
    expect(shared(...left)).toEqual(left);
  });
  await fc.assert(property, { seed: 15, numRuns: 500 });
});
