import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FolderScans } from '../../../main/debuginfo/debug-folders.ts';
import { elfOf, folderWith, open, program, symbolOf } from '../../fixtures/debuginfo/programs.ts';

const id = elfOf(program('stripped')).buildId();
const byId = `.build-id/${id.slice(0, 2)}/${id.slice(2)}.debug`;
const beside = (folder) => ({ folder });
const debugDir = (folder) => ({ debugDirs: [folder] });
const sysroot = (folder) => ({ sysroot: folder });

test.each([
  ['stripped', byId, debugDir],
  ['stripped', `usr/lib/debug/${byId}`, sysroot],
  ['stripped', 'release/7/renamed', debugDir],
  ['no-build-id', 'till.debug', beside],
  ['no-build-id', '.debug/till.debug', beside],
  ['no-build-id', 'till.debug', debugDir],
  ['no-build-id', 'usr/lib/debug/srv/shop/till.debug', sysroot],
])('the debug file of %s is found at %s', (name, path, search) => {
  const folder = folderWith({ [path]: program('till.debug') });
  const info = open(program(name), search(folder));
  expect(info.describe()).toEqual({
    symbols: 'full',
    hasLines: true,
    debugFile: join(folder, path),
    notes: [],
  });
  expect(info.dependencies).toEqual([expect.stringContaining(join(folder, path))]);
  expect(info.framesAt(symbolOf('halved').address).at(-1)).toMatchObject({ function: 'halved', line: 5 });
  expect(info.section('.eh_frame').source.size).toBeGreaterThan(0);
});

test.each([
  ['stripped', program('gcc-4'), 'its build ID differs'],
  ['no-build-id', program('gcc-4'), 'its checksum differs'],
  ['stripped', Buffer.from('text'), 'not an ELF file'],
])('a wrong file for %s is rejected with the reason', (name, bytes, reason) => {
  const { debugFile, notes } = open(program(name), {
    folder: folderWith({ 'till.debug': bytes }),
  }).describe();
  expect(debugFile).toBeNull();
  expect(notes[0]).toContain(reason);
});

test.each(['../t.debug', '..\\t.debug'])('a debuglink of %s stays inside the searched folders', (link) => {
  const bytes = program('no-build-id');
  bytes.write(link, elfOf(bytes).section('.gnu_debuglink').fileOffset);
  const outside = folderWith({ 't.debug': program('till.debug'), 'inner/other': '' });
  const folder = join(outside, 'inner');
  const search = { folder, sysroot: folder, debugDirs: [folder], recordedPath: '/../till' };
  expect(open(bytes, search).describe().debugFile).toBeNull();
});

test('a folder is read once for all the modules of a capture, and again for the next', () => {
  const [folder, shared] = [folderWith(), new FolderScans()];
  const found = (scans) => open(program('stripped'), { debugDirs: [folder], scans }).describe().debugFile;
  expect(found(shared)).toBeNull();
  writeFileSync(join(folder, 'renamed'), program('till.debug'));
  expect(found(shared)).toBeNull();
  expect(found(new FolderScans())).toBe(join(folder, 'renamed'));
});
