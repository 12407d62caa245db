import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { clearLibrary, libraryContents } from '../../../main/store/library-contents.ts';
import { json, stillframe, text } from '../cli/run.ts';
import { open, SESSIONS, setting } from './setting.ts';

const filesOf = ({ entries }) => entries.map(({ file }) => file);

test('the library lists its inputs, and clearing it keeps the notes', () => {
  const { home, file, stored } = setting();
  json('note', 'add', file, 'Kept');
  const listed = json('library');
  expect(listed).toMatchObject({ folder: home, maxBytes: 20e9, entries: [{ file, inUse: false }] });
  expect(listed.bytes).toBeGreaterThanOrEqual(fs.statSync(stored('.sqlite')[0]).size / 2);
  expect(text('library')).toContain(file);
  expect(json('library', '--clear')).toMatchObject({ freed: listed.bytes, bytes: 0, entries: [] });
  expect(stored()).toEqual([]);
  expect(json('note', 'list', file).notes).toMatchObject([{ text: 'Kept' }]);
});

test('a size that was set holds for later analyses, and what is open stays', async () => {
  const { file, write } = setting();
  const [second, third] = ['second', 'third'].map((name) => write(name, `main;${name} 3\n`));
  expect(stillframe(['library', '--max-size', '20']).status).toBe(2);
  expect(json('library', '--max-size', '1.5kB').maxBytes).toBe(1500);
  const trace = await open(file);
  await ingest({ file: second });
  await ingest({ file: third });
  expect(filesOf(libraryContents()).sort()).toEqual([file, third]);
  expect(json('library', '--clear').entries).toMatchObject([{ file, inUse: true }]);
  expect(trace.findTypes('Session')[0].count).toBe(SESSIONS);
  trace.close();
  clearLibrary();
  expect(filesOf(libraryContents())).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'only its user can enter it, even after it was opened up',
  async () => {
    const { home, file } = setting();
    const traces = join(home, 'traces');
    await ingest({ file }, { through: 'threads' });
    fs.chmodSync(traces, 0o755);
    await ingest({ file }, { through: 'threads' });
    expect([home, traces].map((folder) => fs.statSync(folder).mode & 0o777)).toEqual([0o700, 0o700]);
  },
);
