import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, expect, test, vi } from 'vitest';
import { NotesDatabase } from '../../../../main/store/notes/database.ts';
import { Notebook } from '../../../../main/store/notes/notebook.ts';
import { replyOn, WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

const database = new NotesDatabase();
database.read((connection) => connection.pragma('synchronous = OFF'));
afterAll(() => database.close());

const newBook = () => new Notebook(database, randomUUID());
const add = (book, text) => book.add({ text, anchor: WHOLE_TRACE, view: null }, 'author').id;
const texts = (book) => book.list().map(({ text }) => text);

function twoCopies() {
  const [ours, theirs] = [newBook(), newBook()];
  const id = add(ours, 'first');
  theirs.merge(ours.list());
  return { ours, theirs, id };
}

test('an edit on one side replaces the text, and an older copy does not undo it', () => {
  const { ours, theirs, id } = twoCopies();
  const old = ours.list();
  theirs.edit(id, 'second', 'editor');
  expect(ours.merge(theirs.list())).toEqual({ added: 0, updated: 1, rivals: 0 });
  ours.merge(old);
  expect(ours.list()).toMatchObject([{ text: 'second', author: 'author', editor: 'editor' }]);
});

test('edits on both sides are both kept, each once, however often they are swapped', () => {
  const { ours, theirs, id } = twoCopies();
  ours.edit(id, 'ours', 'author');
  theirs.edit(id, 'theirs', 'editor');
  expect(ours.merge(theirs.list()).rivals).toBe(1);
  theirs.merge(ours.list());
  ours.merge(theirs.list());
  theirs.merge(ours.list());
  expect(ours.list()).toMatchObject([{ text: 'ours' }, { text: 'theirs', author: 'editor', rivalOf: id }]);
  expect(theirs.list()).toMatchObject([{ text: 'theirs' }, { text: 'ours', rivalOf: id }]);
});

test('a deleted note stays deleted, unless the other side has written in it', () => {
  const { ours, theirs, id } = twoCopies();
  ours.setDeleted(id, true);
  ours.merge(theirs.list());
  theirs.merge(ours.list());
  expect([texts(ours), texts(theirs)]).toEqual([[], ['first']]);
  theirs.edit(id, 'it matters', 'editor');
  ours.merge(theirs.list());
  expect(texts(ours)).toEqual(['it matters']);
});

test('an editor that missed another process’s change keeps that text too', () => {
  const { ours, id } = twoCopies();
  ours.edit(id, 'from the terminal', 'author');
  ours.edit(id, 'from the window', 'author', 'first');
  expect(texts(ours)).toEqual(['from the window', 'from the terminal']);
});

test('another version can be edited or deleted, and neither comes back nor doubles', () => {
  const { ours, theirs, id } = twoCopies();
  const swap = () => (ours.merge(theirs.list()), theirs.merge(ours.list()), [texts(ours), texts(theirs)]);
  ours.edit(id, 'ours', 'author');
  theirs.edit(id, 'theirs', 'editor');
  swap();
  ours.edit(ours.list()[1].id, 'theirs, mended', 'author');
  expect(swap()).toEqual([
    ['ours', 'theirs, mended'],
    ['theirs, mended', 'ours'],
  ]);
  ours.setDeleted(ours.list()[1].id, true);
  expect(swap()).toEqual([['ours'], ['theirs, mended', 'ours']]);
});

test('a text that both sides came to is there once, even if one had deleted it as the other version', () => {
  const { ours, theirs, id } = twoCopies();
  ours.edit(id, 'ours', 'author');
  theirs.edit(id, 'theirs', 'editor');
  theirs.merge(ours.list());
  ours.merge(theirs.list());
  ours.setDeleted(ours.list()[1].id, true);
  theirs.edit(theirs.list()[1].id, 'theirs', 'editor');
  ours.merge(theirs.list());
  theirs.merge(ours.list());
  expect([texts(ours), texts(theirs)]).toEqual([['theirs'], ['theirs']]);
});

test('keystrokes do not lengthen a note’s history', () => {
  const { ours, id } = twoCopies();
  for (let length = 1; length < 50; length++) ours.edit(id, 'x'.repeat(length), 'author');
  expect(Object.keys(ours.list()[0].edits)).toHaveLength(2);
});

test('replies follow their note, and so do replies to those', () => {
  const book = newBook();
  for (const text of ['one', 'two']) add(book, text);
  book.add({ text: 'answer', ...replyOn(book.list()[0]) }, 'editor');
  book.add({ text: 'thanks', ...replyOn(book.list()[1]) }, 'author');
  expect(texts(book)).toEqual(['one', 'answer', 'thanks', 'two']);
});

test('writers that run at once and are killed lose nothing that they reported saved', async () => {
  const folder = join(import.meta.dirname, '../../../../main/store/notes');
  const program = `import { NotesDatabase } from '${folder}/database.ts'; import { Notebook } from '${folder}/notebook.ts';
    import { writeSync } from 'node:fs';
    const book = new Notebook(new NotesDatabase(), 'killed');
    for (;;) {
      writeSync(1, book.add({ text: 'x'.repeat(9000), anchor: {}, view: null }, '').id + ' ');
      await new Promise((done) => setTimeout(done, 1));
    }`;
  const reported = await Promise.all(
    [15, 25, 35].map(async (count) => {
      const child = spawn(process.execPath, ['--input-type=module', '-e', program], {
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      let output = '';
      child.stdout.on('data', (data) => (output += data).split(' ').length > count && child.kill('SIGKILL'));
      expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
      return output.trim().split(' ');
    }),
  );
  expect(new Notebook(database, 'killed').list().map(({ id }) => id)).toEqual(
    expect.arrayContaining(reported.flat()),
  );
});

test('the file is private, and one that is damaged or newer is left as it is', () => {
  expect(statSync(database.path).mode & 0o077).toBe(0);
  const { folder } = scratch();
  const path = join(folder, 'notes.sqlite');
  vi.stubEnv('STILLFRAME_HOME', folder);
  new Sqlite(path).exec('PRAGMA user_version = 99').close();
  expect(() => new NotesDatabase()).toThrow(/newer Stillframe/);
  writeFileSync(path, 'no database '.repeat(100));
  expect(() => new NotesDatabase()).toThrow(/Restore that file/);
  expect(readFileSync(path, 'utf8')).toBe('no database '.repeat(100));
  vi.unstubAllEnvs();
});
