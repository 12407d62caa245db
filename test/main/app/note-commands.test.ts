import { expect, test, vi } from 'vitest';
import { noteCommands } from '../../../main/app/note-commands.ts';
import { withNotebook } from '../../../main/engine/notes/notebooks.ts';
import { WHOLE_TRACE } from '../../../shared/notes.ts';

vi.mock('electron', () => ({}));
vi.mock('../../../main/app/processes/supervise.ts', () => ({}));

test('keystrokes that arrive after their tab has closed are saved', () => {
  const fingerprint = crypto.randomUUID();
  const tabs = new Map([
    [1, { identity: { fingerprint, original: null, content: { file: 'log', size: 1, ends: '' } } }],
  ]);
  const workspace = { tab: (id: number) => tabs.get(id), notesChanged() {} };
  const commands = noteCommands(null as never, workspace as never);
  const { id } = commands.addNote(1, { text: 'typ', anchor: WHOLE_TRACE, view: null });
  tabs.clear();
  commands.editNote(1, id, 'typed', 'typ');
  expect(withNotebook(fingerprint, (notes) => notes.list())).toMatchObject([{ text: 'typed' }]);
});
