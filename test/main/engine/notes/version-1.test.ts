// `test/fixtures/notes/make.sh` tells the story of these files.
import { copyFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mergeOffer } from '../../../../main/engine/notes/merging.ts';
import { withNotes } from '../../../../main/engine/notes/notebooks.ts';
import { fingerprint } from '../../../../main/io/fingerprint.ts';
import { withFile } from '../../../../main/io/side-files.ts';
import { libraryPath } from '../../../../main/store/library.ts';
import { writeJsonFile } from '../../../../main/store/json-files.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import {
  identityOf,
  inNotebook,
  isInDoubt,
  LARGE,
  listed,
  LOOK_ALIKE,
  merge,
  newLibrary,
  note,
  share,
  SMALL,
  textsOn,
} from './libraries.ts';

const fixture = (name: string) => join(import.meta.dirname, '../../../fixtures/notes', name);
const SENDERS = ['Edited here', 'First text', 'The sender’s side', 'Revised before sending'];
const RECEIVERS = [
  'Before the copy',
  'Answered',
  'The receiver’s side',
  'Revised by the receiver',
  'On a frame',
];

/** What version 1 left beside the analysis of a large file. */
function claim(path: string) {
  const name = `${withFile(path, fingerprint)}.claim`;
  writeJsonFile(libraryPath('key', name), { path, modifiedMs: statSync(path).mtimeMs, since: '2000' });
}

test('a library keeps every note, and the deleted ones can be restored', async () => {
  newLibrary(fixture('sender.sqlite'));
  const file = scratch().write('small', SMALL);
  expect(await listed(file)).toMatchObject(
    SENDERS.map((text) => ({ text, author: 'sender', rivalOf: null })),
  );
  await inNotebook(file, (book) =>
    book.setDeleted(book.everything().find(({ isDeleted }) => isDeleted).id, false),
  );
  expect(await textsOn(file)).toEqual([...SENDERS, 'Deleted']);
});

test('notes on an export are found, and the texts that they replaced stay away', async () => {
  newLibrary(fixture('receiver.sqlite'));
  for (const name of ['sent', 'reply', 'sent'])
    expect(await textsOn(fixture(`${name}.stillframe`))).toEqual(RECEIVERS);
});

test('a text that swapping files had doubled is there once', async () => {
  newLibrary(fixture('swapper.sqlite'));
  const texts = await textsOn(scratch().write('small', SMALL));
  expect(texts.filter((text) => text.endsWith('side'))).toEqual(['The sender’s side', 'The receiver’s side']);
});

test('notes on an export are found through a new one that has taken its place', async () => {
  newLibrary(fixture('sender.sqlite'));
  const { write } = scratch();
  const [small, large] = [await share(write('small', SMALL)), await share(write('large', LARGE))];
  newLibrary(fixture('receiver.sqlite'));
  expect(await textsOn(small)).toEqual(expect.arrayContaining(RECEIVERS.slice(1)));
  expect(await textsOn(large)).toEqual(['On the large file', 'On the large export']);
});

test('new notes on an old export of a large file outlast a new export', async () => {
  newLibrary();
  const mail = scratch().write('mail', '');
  const next = await share(scratch().write('large', LARGE));
  newLibrary();
  copyFileSync(fixture('large.stillframe'), mail);
  await note(mail, 'mine');
  copyFileSync(next, mail);
  expect(await textsOn(mail)).toEqual(['On the large file', 'mine']);
});

test('a merge replaces a first text, and keeps any other, since the counts may be a copy’s', async () => {
  newLibrary(fixture('sender.sqlite'));
  const file = scratch().write('small', SMALL);
  const identity = await identityOf(fixture('reply.stillframe'));
  expect(withNotes((database) => mergeOffer(database, identity))).toEqual({ file: null });
  for (const name of ['reply', 'clone', 'sent', 'reply']) await merge(file, fixture(`${name}.stillframe`));
  expect(await textsOn(file)).toEqual([
    'Edited here',
    'Edited twice in the copy',
    'Answered',
    'The sender’s side',
    'The receiver’s side',
    'Revised before sending',
    'Revised by the receiver',
    'On a frame',
  ]);
});

test('a large file’s notes are found by its sample, and a merge says that it had no more to go by', async () => {
  newLibrary(fixture('sender.sqlite'));
  const file = scratch().write('large', LARGE);
  expect(await textsOn(file)).toEqual(['On the large file']);
  expect(await isInDoubt(file)).toBe(true);
  expect(await merge(file, fixture('large-reply.stillframe'))).toMatchObject({ added: 1, isUnproven: true });
});

test('where the library shows whose they are, a look-alike gets neither those notes nor that reply', async () => {
  newLibrary(fixture('sender.sqlite'));
  const { write } = scratch();
  const [file, other] = [write('large', LARGE), write('other', LOOK_ALIKE)];
  utimesSync(other, 1e9, 1e9);
  claim(file);
  expect(await textsOn(other)).toEqual([]);
  renameSync(file, `${file}.moved`);
  expect(await textsOn(`${file}.moved`)).toEqual(['On the large file']);
  expect(await isInDoubt(`${file}.moved`)).toBe(false);
  expect(await textsOn(write('another', LOOK_ALIKE))).toEqual([]);
  await expect(merge(other, fixture('large-reply.stillframe'))).rejects.toThrow(/another snapshot/);
});
