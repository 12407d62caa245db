import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  MAX_SOURCE_BYTES,
  defaultSourceFolders,
  isReadableSource,
} from '../../../../main/engine/source/access.ts';
import { folderWith } from './files.ts';

function setUp() {
  const root = folderWith({
    'app/A.hs': '',
    'app/..odd/A.hs': '',
    'app/Big.hs': '',
    'app/Folder.hs/A.hs': '',
    'app/secrets.env': '',
    'app-other/A.hs': '',
  });
  fs.truncateSync(join(root, 'app/Big.hs'), MAX_SOURCE_BYTES + 1);
  const readable = (path: string, folder = 'app') =>
    isReadableSource(`${root}/${path}`, [join(root, folder)]);
  return { root, readable };
}

test.each(['app/A.hs', 'app/..odd/A.hs'])('%s is readable', (path) => {
  expect(setUp().readable(path)).toBe(true);
});

test.each([
  'app/secrets.env',
  'app/Big.hs',
  'app/Folder.hs',
  'app/Missing.hs',
  'app/A\0.hs',
  'app-other/A.hs',
  'app/../app-other/A.hs',
])('%j is not', (path) => {
  expect(setUp().readable(path)).toBe(false);
});

test.skipIf(process.platform === 'win32')('links count as what they point to', () => {
  const { root, readable } = setUp();
  fs.symlinkSync('A.hs', join(root, 'app/Inside.hs'));
  fs.symlinkSync('secrets.env', join(root, 'app/Secrets.hs'));
  fs.symlinkSync('../app-other', join(root, 'app/out'));
  fs.symlinkSync('app', join(root, 'alias'));
  expect(readable('app/Inside.hs')).toBe(true);
  expect(readable('app/A.hs', 'alias')).toBe(true);
  expect(readable('app/Secrets.hs')).toBe(false);
  expect(readable('app/out/A.hs')).toBe(false);
});

test('opening a dump chooses its folder and not the executable’s', () => {
  const request = { file: '/dumps/core', exe: '/usr/bin/app' };
  const identity = { fingerprint: 'a', content: { file: request.file } };
  expect(defaultSourceFolders(request, { ...identity, original: null })).toEqual(['/dumps']);
  expect(defaultSourceFolders(request, { ...identity, original: 'b' })).toEqual([]);
});
