// The model knows nothing of histories. Every text is new, and a library is three sets of them.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { NotesDatabase } from '../../../../main/store/notes/database.ts';
import { EditRuns } from '../../../../main/store/notes/history.ts';
import { Notebook } from '../../../../main/store/notes/notebook.ts';
import { type Note, WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

interface Knowledge {
  met: Set<string>;
  writtenOver: Set<string>;
  deleted: Set<string>;
}

const shownBy = ({ met, writtenOver, deleted }: Knowledge) => met.difference(writtenOver).difference(deleted);
const nothing = (): Knowledge => ({ met: new Set(), writtenOver: new Set(), deleted: new Set() });

const step = fc.record({
  kind: fc.constantFrom(
    'add',
    'edit',
    'edit',
    'edit',
    'delete',
    'export',
    'export',
    'merge',
    'swap',
    'copy',
    'restart',
  ),
  on: fc.nat(2),
  pick: fc.nat(30),
});

test('among three libraries, any adding, editing, deleting, exporting, copying and merging loses and doubles no text', async () => {
  const { folder } = scratch();
  const homes = [0, 1, 2].map((library) => join(folder, String(library)));
  const fileOf = (library: number) => join(homes[library], 'notes.sqlite');
  onTestFinished(() => void vi.unstubAllEnvs());
  let runs: EditRuns[] = [];

  function inLibrary<T>(library: number, use: (book: Notebook) => T): T {
    vi.stubEnv('STILLFRAME_HOME', homes[library]);
    const database = new NotesDatabase();
    database.read((connection) => connection.pragma('synchronous = OFF'));
    try {
      return use(new Notebook(database, 'trace', runs[library]));
    } finally {
      database.close();
    }
  }
  const list = (library: number) => inLibrary(library, (book) => book.list());
  for (const home of homes) mkdirSync(home);
  list(0);
  const empty = join(folder, 'empty');
  copyFileSync(fileOf(0), empty);

  const property = fc.property(fc.array(step, { minLength: 15, maxLength: 40 }), (steps) => {
    homes.forEach(
      (_, library) => (rmSync(fileOf(library), { force: true }), copyFileSync(empty, fileOf(library))),
    );
    // A window stays open on each library, even while its file is replaced.
    runs = homes.map(() => new EditRuns());
    const models = homes.map(nothing);
    const before = new Map<string, string[]>();
    const files: { notes: Note[]; texts: Set<string> }[] = [];

    const send = (from: number) => ({ notes: list(from), texts: shownBy(models[from]) });
    function receive(into: number, { notes, texts }: (typeof files)[number]) {
      inLibrary(into, (book) => book.merge(notes));
      for (const text of texts) {
        models[into].met.add(text);
        for (const older of before.get(text) ?? []) models[into].writtenOver.add(older);
      }
    }
    function check(library: number) {
      const texts = list(library).map(({ text }) => text);
      expect(texts.sort()).toEqual([...shownBy(models[library])].sort());
    }

    steps.forEach(({ kind, on, pick }, count) => {
      const [model, text, other] = [models[on], `text ${count}`, (on + 1 + (pick % 2)) % 3];
      const notes = list(on);
      const chosen = notes.at(pick % notes.length);
      if (kind === 'restart') runs[on] = new EditRuns();
      else if (kind === 'export') files.push(send(on));
      else if (kind === 'merge' && files.length > 0) receive(on, files[pick % files.length]);
      else if (kind === 'merge' || kind === 'swap') receive(on, send(other));
      else if (kind === 'copy') {
        copyFileSync(fileOf(other), fileOf(on));
        models[on] = structuredClone(models[other]);
      } else if (kind === 'add' || !chosen) {
        inLibrary(on, (book) => book.add({ text, anchor: WHOLE_TRACE, view: null }, 'author'));
        model.met.add(text);
      } else if (kind === 'edit') {
        inLibrary(on, (book) => book.edit(chosen.id, text, 'editor', chosen.text));
        before.set(text, [chosen.text, ...(before.get(chosen.text) ?? [])]);
        model.met.add(text);
        model.writtenOver.add(chosen.text);
      } else {
        inLibrary(on, (book) => book.setDeleted(chosen.id, true));
        model.deleted.add(chosen.text);
      }
      check(on);
    });

    for (const library of [0, 1, 2, 0, 1, 2]) {
      receive((library + 1) % 3, send(library));
      check((library + 1) % 3);
    }
  });
  await fc.assert(property, { seed: 8, numRuns: 80 });
});
