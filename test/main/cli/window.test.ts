import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratchFolder, stillframe } from './run.ts';

const onLinux = test.runIf(process.platform === 'linux');

onLinux('Electron gets the project and absolute paths, and its status is passed on', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'electron'), '#!/bin/sh\nprintf "%s\\n" "$@"\nexit 7', { mode: 0o755 });
  const { status, stdout } = stillframe(
    [
      'LICENSE',
      '--exe',
      'app',
      '--sysroot',
      '.',
      '--debug-dir',
      'bin',
      '--source',
      'main',
      '--source',
      'test',
    ],
    { DISPLAY: ':1234', ELECTRON_OVERRIDE_DIST_PATH: folder },
  );
  expect(stdout.trimEnd().split('\n')).toEqual([
    ROOT,
    ...(process.getuid!() === 0 ? ['--no-sandbox'] : []),
    `--exe=${ROOT}/app`,
    `--sysroot=${ROOT}`,
    `--debug-dir=${ROOT}/bin`,
    `--source=${ROOT}/main`,
    `--source=${ROOT}/test`,
    `${ROOT}/LICENSE`,
  ]);
  expect(status).toBe(7);
});

onLinux('with no display it says what to use instead', () => {
  const { status, stderr } = stillframe(['LICENSE'], { DISPLAY: '', WAYLAND_DISPLAY: '' });
  expect(stderr).toMatch(/^stillframe: there is no display.*stillframe summary LICENSE.*\n$/);
  expect(status).toBe(1);
});

test('a missing file opens no window', () => {
  expect(stillframe(['no.core'])).toMatchObject({ status: 1, stderr: 'no.core: there is no such file.\n' });
});
