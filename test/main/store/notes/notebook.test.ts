import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { NotesDatabase } from '../../../../main/store/notes/database.ts';
import { Notebook } from '../../../../main/store/notes/notebook.ts';
import { WHOLE_TRACE } from '../../../../shared/notes.ts';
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

test('among three copies, no text is lost unless someone wrote over it, and merging twice changes nothing', async () => {
  const step = fc.record({
    kind: fc.constantFrom('add', 'edit', 'merge', 'merge'),
    on: fc.nat(2),
    other: fc.nat(20),
  });
  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 30 }), (steps) => {
    const books = [newBook(), newBook(), newBook()];
    const standing = new Set<string>();
    steps.forEach(({ kind, on, other }, count) => {
      const [book, text] = [books[on], `text ${count}`];
      const note = book.list().at(other % book.list().length);
      if (kind === 'merge') {
        const incoming = books[other % 3].list();
        book.merge(incoming);
        const once = book.list();
        expect(book.merge(incoming)).toEqual({ added: 0, updated: 0, rivals: 0 });
        expect(book.list()).toEqual(once);
        return;
      }
      standing.add(text);
      if (kind === 'add' || !note) return void add(book, text);
      standing.delete(note.text);
      book.edit(note.id, text, 'editor');
    });
    for (const book of books) books[0].merge(book.list());
    expect(texts(books[0])).toEqual(expect.arrayContaining([...standing]));
  });
  await fc.assert(property, { seed: 8, numRuns: 150 });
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
