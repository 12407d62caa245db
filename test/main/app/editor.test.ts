import { chmodSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { editorArguments, findEditor, startEditor } from '../../../main/app/editor.ts';
import { recordingEditor } from './recording-editor.ts';

const position = { path: '/src/Main.hs', line: 20, column: 7 };

test.each([
  ['/usr/bin/code', ['--goto', '/src/Main.hs:20:7']],
  ['/usr/bin/zed', ['/src/Main.hs:20:7']],
  ['/opt/idea/bin/idea.sh', ['--line', '20', '--column', '7', '/src/Main.hs']],
  ['/Applications/Emacs.app/Contents/MacOS/Emacs', ['+20:7', '/src/Main.hs']],
  ['/usr/bin/mousepad', ['/src/Main.hs']],
])('spells the position for %s', (program, expected) => {
  expect(editorArguments(program, position)).toEqual(expected);
});

test('refuses what an editor could take for an option or a command', () => {
  expect(() => editorArguments('gvim', { ...position, path: '-Main.hs' })).toThrow('not a place');
  expect(() => editorArguments('gvim', { ...position, line: '1) | quit' as any })).toThrow('not a place');
});

test('finds only a program that can run, in an absolute folder', async () => {
  const [code, zed] = [recordingEditor('code'), recordingEditor('zed')];
  expect(await findEditor([zed.folder, code.folder].join(delimiter))).toBe(code.program);
  expect(await findEditor(relative('.', code.folder))).toBeUndefined();
  chmodSync(code.program, 0o644);
  expect(await findEditor([zed.folder, code.folder].join(delimiter))).toBe(zed.program);
});

test('on Windows, finds the program of VS Code above the folder of its script', async () => {
  const { folder, program } = recordingEditor('code.exe');
  expect(await findEditor(join(folder, 'bin'), 'win32')).toBe(program);
  expect(await findEditor(join(folder, 'other'), 'win32')).toBeUndefined();
});

test('hands over a path as one argument that no shell has seen', async () => {
  const editor = recordingEditor('subl');
  await startEditor(editor.program, { ...position, path: '/my src/$HOME;*.hs' });
  await expect.poll(editor.received, { timeout: 30_000 }).toEqual(['/my src/$HOME;*.hs:20:7']);
});

test('fails when the editor is gone', async () => {
  await expect(startEditor('/no/such/code', position)).rejects.toThrow('ENOENT');
});
