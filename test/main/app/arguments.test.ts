import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parseOpenings } from '../../../main/app/arguments.ts';

test('gives every file the options, as absolute paths', () => {
  const args = [
    '--exe=app',
    '--sysroot=/root',
    '--debug-dir=/a',
    '--debug-dir=/b',
    '--source=src',
    'one',
    '/two',
  ];
  const options = { exe: resolve('app'), sysroot: '/root', debugDirs: ['/a', '/b'] };
  expect(parseOpenings(args, 0)).toEqual([
    { request: { file: resolve('one'), ...options }, folders: [resolve('src')] },
    { request: { file: '/two', ...options }, folders: [resolve('src')] },
  ]);
});

test('skips the app and Chromium’s switches, and leaves remembered options alone', () => {
  const openings = parseOpenings(['--inspect=0', '/project', '--no-sandbox', '/core', '--exe'], 1);
  expect(openings).toStrictEqual([{ request: { file: '/core' }, folders: [] }]);
});
