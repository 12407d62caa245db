import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeProject, OLD_NODE, REAL_NODE, shell } from './project.ts';

const SETUP = ['scripts/tasks.js', 'setup'];
const lock = (packages: object) => JSON.stringify({ packages });
const announces = (name: string) => shell(`echo "ran ${name} $*" >&2`);

const library = { 'node_modules/library': { version: '1.0.0' } };
const binding = (os: string) => ({
  [`node_modules/binding-${os}`]: { version: '1.0.0', optional: true, os: [os], cpu: [process.arch] },
});

/** A machine that lacks nothing, but for the files named in `changes`: replaced, or removed by undefined. */
function machine(changes: Record<string, string | undefined> = {}) {
  const files = {
    'package-lock.json': lock({
      '': { version: '0.1.0' },
      ...library,
      ...binding('linux'),
      ...binding('win32'),
    }),
    'node_modules/.package-lock.json': lock({ ...library, ...binding('linux') }),
    'node_modules/electron/path.txt': 'electron',
    'path/node': REAL_NODE,
    'path/npm': announces('npm'),
    'path/apt-get': announces('apt-get'),
    'path/ldd': shell('echo "libnss3.so => /lib/libnss3.so"'),
    'path/fc-list': shell('echo DejaVuSans.ttf'),
    'path/xvfb-run': shell(''),
    'path/xauth': shell(''),
    ...changes,
  };
  return makeProject(Object.fromEntries(Object.entries(files).filter(([, text]) => text !== undefined)));
}

describe.runIf(process.platform === 'linux')('set-up', () => {
  test('does nothing on a machine that lacks nothing', () => {
    expect(machine().run(SETUP)).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });

  test('installs from the lock file in a fresh clone', () => {
    const fresh = machine({
      'node_modules/.package-lock.json': undefined,
      'node_modules/electron/path.txt': undefined,
    });
    const { status, stderr } = fresh.run(SETUP, { env: { ELECTRON_OVERRIDE_DIST_PATH: '/opt/electron' } });
    expect(stderr).toContain('ran npm ci');
    expect(status).toBe(0);
  });

  test.each([
    ['a native module that an old Node left out', library],
    ['a stale version', { 'node_modules/library': { version: '0.9.0' }, ...binding('linux') }],
  ])('mends %s', (_, installed) => {
    const { stderr } = machine({ 'node_modules/.package-lock.json': lock(installed) }).run(SETUP);
    expect(stderr).toContain('ran npm install --no-save');
  });

  test('packing installs and builds with an old Node, and fetches no other', () => {
    const { status, stderr } = machine({
      'path/npm': shell(`
        PATH=/usr/bin:/bin
        mkdir node_modules/electron-vite && cd node_modules/electron-vite
        echo '{"bin": "build.js"}' > package.json && echo 'console.error("ran the build")' > build.js`),
      'shared/a.ts': '',
      'main/a.ts': '',
      'renderer/a.ts': '',
    }).run(['scripts/tasks.js', 'prepare'], { pretend: OLD_NODE });
    expect(stderr).toContain('ran the build');
    expect(status).toBe(0);
  });

  test('says what to install when Node is old and micromamba is missing', () => {
    const { status, stderr } = machine().run(SETUP, { pretend: OLD_NODE });
    expect(stderr).toMatch(/^stillframe: .*Install Node 24 or later, or install micromamba.*\n$/);
    expect(status).toBe(1);
  });

  test('takes Electron from conda-forge when its own download fails', () => {
    const { folder, run } = machine({
      'node_modules/electron/path.txt': undefined,
      'node_modules/electron/install.js': 'process.exit(1)',
      'path/micromamba': shell(`
        PATH=/usr/bin:/bin
        case $1 in
          search) echo '{"result": {"pkgs": [{"url": "carrier.conda"}]}}' ;;
          create) mkdir -p "$5/usr/pgadmin4/bin" && cd "$5/usr/pgadmin4/bin" && touch pgadmin4 libEGL.so.1 ;;
        esac`),
    });
    expect(run(SETUP).status).toBe(0);
    expect(readdirSync(join(folder, '.runtime'), { recursive: true })).toEqual([
      'electron',
      'electron/electron',
    ]);
    expect(run(SETUP)).toMatchObject({ status: 0, stderr: '' });
  });

  const bare = {
    'path/ldd': shell('echo "libnss3.so => not found"'),
    'path/fc-list': undefined,
    'path/xauth': undefined,
  };

  test('installs system packages as root', () => {
    const { status, stderr } = machine(bare).run(SETUP, { pretend: 'process.getuid = () => 0' });
    expect(stderr).toMatch(/ran apt-get satisfy .*libnss3.*fonts-dejavu-core, xvfb, xauth/);
    expect(status).toBe(0);
  });

  test('only prints the command for anyone else, and wants no Xvfb beside a display', () => {
    const { status, stderr } = machine(bare).run(SETUP, {
      pretend: 'process.getuid = () => 1000',
      env: { DISPLAY: ':0' },
    });
    expect(stderr).toMatch(/sudo apt-get satisfy .*libnss3/);
    expect(stderr).not.toMatch(/ran apt-get|xvfb/);
    expect(status).toBe(1);
  });
});
