// The steps of the `note` and `export` commands, in the library that is chosen.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { hasUnproven, settle } from '../../../../main/engine/notes/finding.ts';
import { mergeNotes } from '../../../../main/engine/notes/merging.ts';
import { withNotebook, withNotes } from '../../../../main/engine/notes/notebooks.ts';
import { WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { exported, notesOf } from '../sharing/exporting.ts';
import { analysed } from '../traces.ts';

export const SMALL = 'main;parse 3\nmain;draw 5\n';
/** Above the size that is sampled. */
export const LARGE = 'main;work 1\n'.repeat(500_000);
/** It differs in one line, which is between two samples and far from both ends. */
export const LOOK_ALIKE = `${LARGE.slice(0, 3_018_000)}main;idle 1\n${LARGE.slice(3_018_012)}`;

/** Makes an empty library, or one with those notes, and turns to it. The result turns to it again. */
export function newLibrary(notes?: string) {
  const { folder } = scratch();
  if (notes) copyFileSync(notes, join(folder, 'notes.sqlite'));
  const use = () => void vi.stubEnv('STILLFRAME_HOME', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  use();
  return use;
}

export async function withOpen(file: string, use) {
  const trace = await analysed({ file });
  try {
    return await use(trace);
  } finally {
    trace.close();
  }
}

export const identityOf = (file: string) => withOpen(file, (trace) => trace.identity());
export const listed = (file: string) => withOpen(file, notesOf);
export const textsOn = async (file: string) => (await listed(file)).map(({ text }) => text);
export const share = (file: string, order = {}) =>
  withOpen(file, (trace) => exported(trace, 'stillframe', order));

export async function note(file: string, text: string, anchor = WHOLE_TRACE) {
  const identity = await identityOf(file);
  return withNotebook(identity.fingerprint, (book, database) => {
    const { id } = book.add({ text, anchor, view: null }, 'author');
    settle(database, identity);
    return id;
  });
}

export const inNotebook = async (file: string, use) =>
  withNotebook((await identityOf(file)).fingerprint, use);

export const isInDoubt = (file: string) =>
  inNotebook(file, (book, database) => hasUnproven(database, book.fingerprint));

export async function merge(file: string, other: string) {
  const [into, before] = [await identityOf(file), await listed(file)];
  const from = await identityOf(other);
  return withNotes((database) => {
    for (const identity of [into, from]) settle(database, identity);
    return mergeNotes(database, into, from, before);
  });
}
