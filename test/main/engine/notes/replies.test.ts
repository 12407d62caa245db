import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mergeIntoOriginal, mergeOffer } from '../../../../main/engine/notes/merging.ts';
import { withNotes } from '../../../../main/engine/notes/notebooks.ts';
import { anchorTitle, presentAnchor } from '../../../../shared/notes/notes.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { everythingIn, notesOf } from '../sharing/exporting.ts';
import {
  identityOf,
  inNotebook,
  merge,
  newLibrary,
  note,
  share,
  SMALL,
  textsOn,
  withOpen,
} from './libraries.ts';

/** Two regular expressions, whose patterns are private, and a script with a query. */
function profile() {
  const node = (id: number, functionName: string, url = '', children: number[] = []) => ({
    id,
    callFrame: { functionName, scriptId: '1', url, lineNumber: url ? 3 : -1, columnNumber: url ? 1 : -1 },
    children,
  });
  const nodes = [
    node(1, '(root)', '', [2]),
    node(2, 'main', 'https://example.invalid/app.js?token=private', [3, 4]),
    node(3, 'RegExp: private-one'),
    node(4, 'RegExp: private-two'),
  ];
  const times = { samples: [3, 4, 3], timeDeltas: [1, 1, 1], startTime: 0, endTime: 4 };
  return scratch().write('app.cpuprofile', JSON.stringify({ nodes, ...times }));
}

const frameAnchor = (file: string, frame: number) =>
  withOpen(file, (trace) => trace.anchorOf({ kind: 'frame', frame }));
const frameNamed = (file: string, text: string) =>
  withOpen(file, (trace) => trace.search({ text, limit: 1 })[0].subject.frame);

const placed = (file: string) =>
  withOpen(file, (trace) =>
    notesOf(trace).map(({ anchor }) => {
      const [placement] = trace.place([anchor]);
      return [anchorTitle(presentAnchor({ anchor, placement })), placement.subject?.frame];
    }),
  );

test('the receiver’s notes outlast a new export under the same name', async () => {
  const sender = newLibrary();
  const { write } = scratch();
  const [file, mail] = [write('profile', SMALL), write('mail', '')];
  const id = await note(file, 'first');
  copyFileSync(await share(file), mail);
  const receiver = newLibrary();
  await note(mail, 'mine');

  sender();
  await inNotebook(file, (book) => book.edit(id, 'second', 'author'));
  copyFileSync(await share(file, { withValues: true }), mail);
  receiver();
  expect(await textsOn(mail)).toEqual(['second', 'mine']);
});

test('opening a reply offers to merge it, and changes the original only then', async () => {
  const sender = newLibrary();
  const file = scratch().write('profile', SMALL);
  const sent = await share(file);
  const offerOn = async (copy: string) => {
    const identity = await identityOf(copy);
    return withNotes((database) => mergeOffer(database, identity));
  };
  expect(await offerOn(sent)).toBeNull();
  newLibrary();
  await note(sent, 'an answer');
  const reply = await share(sent);
  expect(await offerOn(reply)).toBeNull();

  sender();
  expect([await offerOn(reply), await textsOn(file)]).toEqual([{ file }, []]);
  const identity = await identityOf(reply);
  expect(withNotes((database) => mergeIntoOriginal(database, identity)).added).toBe(1);
  expect([await offerOn(reply), await textsOn(file)]).toEqual([null, ['an answer']]);
});

test('merging two exports says what came in', async () => {
  newLibrary();
  const file = scratch().write('profile', SMALL);
  const first = await share(file);
  await note(file, 'later');
  const second = await share(file);
  newLibrary();
  expect((await merge(first, second)).added).toBe(1);
});

test('notes on a redacted export come back with the original’s places and names', async () => {
  const sender = newLibrary();
  const file = profile();
  const names = ['main', 'RegExp: private-one', 'RegExp: private-two'];
  const frames: number[] = [];
  for (const name of names) frames.push(await frameNamed(file, name));
  const sent = await share(file);
  newLibrary();
  for (const frame of frames) await note(sent, 'a note', await frameAnchor(sent, frame));
  expect(String(await placed(sent))).not.toContain('private');
  expect((await placed(sent)).map(([, frame]) => frame)).toEqual(frames);
  const reply = await share(sent);

  sender();
  await merge(file, reply);
  expect(await placed(file)).toEqual(names.map((name, at) => [`Frame ${name}`, frames[at]]));
});

test('names from an export with values do not leave through one without', async () => {
  newLibrary();
  const file = profile();
  const plain = await share(file);
  await note(file, 'a note', await frameAnchor(file, await frameNamed(file, 'private-two')));
  const withValues = await share(file, { withValues: true });
  expect(everythingIn(withValues).includes('private-two')).toBe(true);
  newLibrary();
  await textsOn(withValues);
  expect(await textsOn(plain)).toEqual(['a note']);
  expect(everythingIn(await share(plain)).includes('private-two')).toBe(false);
});
