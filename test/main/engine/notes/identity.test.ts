import { appendFileSync, copyFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeEach, expect, test } from 'vitest';
import { ingest } from '../../../../main/engine/ingest.ts';
import { recordContent, settle } from '../../../../main/engine/notes/finding.ts';
import { withNotebook, withNotes } from '../../../../main/engine/notes/notebooks.ts';
import { fingerprint } from '../../../../main/io/fingerprint.ts';
import { withFile } from '../../../../main/io/side-files.ts';
import { tracesFolder } from '../../../../main/store/library.ts';
import { WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { scratch, unpacked } from '../../../fixtures/unpacked.ts';
import {
  identityOf,
  inNotebook,
  isInDoubt,
  LARGE,
  LOOK_ALIKE,
  merge,
  newLibrary,
  note,
  share,
  SMALL,
  textsOn,
} from './libraries.ts';

beforeEach(() => void newLibrary());

function twins() {
  const { write } = scratch();
  const [one, other] = [write('one', LARGE), write('other', LOOK_ALIKE)];
  expect(withFile(other, fingerprint)).toBe(withFile(one, fingerprint));
  return { one, other, write };
}

/** As the window saves a first note, before the file has been read whole. */
function noteInHaste(identity, text: string) {
  withNotebook(identity.fingerprint, (book, database) => {
    recordContent(database, identity);
    book.add({ text, anchor: WHOLE_TRACE, view: null }, 'author');
  });
}

test('a look-alike has its own notes, even when the first has gone and the dates agree', async () => {
  const { one, other, write } = twins();
  for (const file of [one, other]) utimesSync(file, 1e9, 1e9);
  await note(one, 'first');
  rmSync(one);
  rmSync(tracesFolder(), { recursive: true });
  expect(await textsOn(other)).toEqual([]);
  await note(other, 'second');
  expect(await textsOn(write('packed.gz', gzipSync(LARGE)))).toEqual(['first']);
  expect(await textsOn(write('copy', LOOK_ALIKE))).toEqual(['second']);
});

test('a large file is read whole only when notes may be on it, and then once', async () => {
  const { one, other, write } = twins();
  const isReadWhole = async (file: string) => {
    const phases: string[] = [];
    await ingest({ file }, { through: 'threads', onProgress: ({ phase }) => phases.push(phase) });
    return phases.some((phase) => phase.startsWith('Reading it whole'));
  };
  await note(write('small', SMALL), 'elsewhere');
  expect(await isReadWhole(one)).toBe(false);
  await note(one, 'first');
  expect([await isReadWhole(one), await isReadWhole(other), await isReadWhole(other)]).toEqual([
    false,
    true,
    false,
  ]);
});

test('a note that was saved before the file could be read whole follows it, and no look-alike', async () => {
  const { one, other } = twins();
  utimesSync(other, 1e9, 1e9);
  noteInHaste(await identityOf(one), 'hasty');
  expect(await textsOn(other)).toEqual([]);
  renameSync(one, `${one}.moved`);
  expect([await textsOn(`${one}.moved`), await textsOn(other)]).toEqual([['hasty'], []]);
  expect(await isInDoubt(`${one}.moved`)).toBe(false);
});

test('a note on a file that had gone shows on a copy of it, with a warning', async () => {
  const { one, write } = twins();
  utimesSync(one, 1e9, 1e9);
  const identity = await identityOf(one);
  rmSync(one);
  noteInHaste(identity, 'too late');
  const copy = write('copy', LARGE);
  expect([await textsOn(copy), await isInDoubt(copy)]).toEqual([['too late'], true]);
});

test('a note outlasts a reading that is interrupted', async () => {
  const { one } = twins();
  const identity = await identityOf(one);
  withNotebook(identity.fingerprint, (book, database) => {
    book.add({ text: 'first', anchor: WHOLE_TRACE, view: null }, 'author');
    const interrupt = () => {
      throw new Error('interrupted');
    };
    expect(() => settle(database, identity, interrupt)).toThrow('interrupted');
  });
  renameSync(one, `${one}.moved`);
  expect(await textsOn(`${one}.moved`)).toEqual(['first']);
});

test('a dump that is written over while it is open does not pass its notes on', async () => {
  const { one } = twins();
  const identity = await identityOf(one);
  renameSync(one, `${one}.old`);
  writeFileSync(one, LOOK_ALIKE);
  noteInHaste(identity, 'on the old one');
  withNotes((database) => settle(database, identity));
  expect([await textsOn(one), await textsOn(`${one}.old`)]).toEqual([[], ['on the old one']]);
});

test('a look-alike and its exports are not merged, in any library', async () => {
  const { one, other } = twins();
  await note(other, 'on the other');
  const sent = await share(other);
  newLibrary();
  for (const file of [other, sent]) await expect(merge(one, file)).rejects.toThrow(/another snapshot/);
  await expect(merge(await share(one), sent)).rejects.toThrow(/another snapshot/);
  expect(await merge(other, sent)).toEqual({ added: 1, updated: 0, rivals: 0 });
});

const LOG = unpacked('eventlog/threads.eventlog');

test.each([
  ['an eventlog', [0.5, 0.8, 1].map((part) => LOG.subarray(0, Math.floor(LOG.length * part)))],
  ['a collapsed file', [SMALL, `${SMALL}main 1\n`, `${SMALL}main 1\n${LARGE}`]],
  ['a large collapsed file', [LARGE, LARGE + SMALL, LARGE + SMALL + SMALL]],
])('%s keeps its notes as it grows', async (_, [first, second, third]) => {
  const { write } = scratch();
  const file = write('log', first);
  const [kept, dropped] = [await note(file, 'early'), await note(file, 'dropped')];
  write('log', second);
  expect(await textsOn(file)).toEqual(['early', 'dropped']);
  await inNotebook(file, (book) => (book.edit(kept, 'revised', 'author'), book.setDeleted(dropped, true)));
  await note(file, 'late');
  expect(await textsOn(write('moved', third))).toEqual(['revised', 'late']);
  expect(await textsOn(write('short', first))).toEqual(['early', 'dropped']);
});

test('a log that grew before it could be read whole keeps its notes', async () => {
  const file = scratch().write('log', LARGE);
  noteInHaste(await identityOf(file), 'hasty');
  appendFileSync(file, SMALL);
  expect(await textsOn(file)).toEqual(['hasty']);
});

test('a longer file that only looks as if it had grown from one gets none of its notes', async () => {
  const { one, write } = twins();
  await note(one, 'first');
  expect(await textsOn(write('longer', LOOK_ALIKE + SMALL))).toEqual([]);
});

test('a reply about a log is merged after the log has grown, and notes on its export outlast the next', async () => {
  const sender = newLibrary();
  const { write } = scratch();
  const file = write('log', SMALL);
  const mail = write('mail', '');
  copyFileSync(await share(file), mail);
  const receiver = newLibrary();
  await note(mail, 'an answer');
  const reply = await share(mail);

  sender();
  appendFileSync(file, 'main 1\n');
  copyFileSync(await share(file), mail);
  expect((await merge(file, reply)).added).toBe(1);
  receiver();
  expect(await textsOn(mail)).toEqual(['an answer']);
});
