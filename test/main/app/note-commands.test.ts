import { copyFileSync, renameSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { noteCommands } from '../../../main/app/note-commands.ts';
import { withNotebook } from '../../../main/engine/notes/notebooks.ts';
import { notesPath } from '../../../main/store/notes/database.ts';
import { WHOLE_TRACE } from '../../../shared/notes/notes.ts';

vi.mock('electron', () => ({}));
vi.mock('../../../main/app/processes/supervise.ts', () => ({}));

function openTab() {
  const fingerprint = crypto.randomUUID();
  const content = { file: 'log', size: 1, ends: '' };
  const tabs = new Map([[1, { identity: { fingerprint, original: null, content } }]]);
  const workspace = { tab: (id: number) => tabs.get(id), notesChanged() {} };
  const commands = noteCommands(null as never, workspace as never);
  const texts = () => withNotebook(fingerprint, (notes) => notes.list().map(({ text }) => text));
  const add = (text: string) => commands.addNote(1, { text, anchor: WHOLE_TRACE, view: null }).id;
  return { tabs, commands, texts, add };
}

test('keystrokes that arrive after their tab has closed are saved', () => {
  const { tabs, commands, texts, add } = openTab();
  const id = add('typ');
  tabs.clear();
  commands.editNote(1, id, 'typed', 'typ');
  expect(texts()).toEqual(['typed']);
});

test('typing goes on when a backup is put in place of the notes', () => {
  const { commands, texts, add } = openTab();
  const old = add('old');
  copyFileSync(notesPath(), `${notesPath()}.backup`);
  const fresh = add('new');
  commands.editNote(1, old, 'older', 'old');
  renameSync(`${notesPath()}.backup`, notesPath());
  commands.editNote(1, old, 'oldest', 'older');
  commands.editNote(1, fresh, 'newer', 'new');
  expect(texts()).toEqual(['oldest', 'newer']);
});
