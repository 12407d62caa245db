import { copyFileSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withNotebook } from '../../../../main/engine/notes/notebooks.ts';
import { mergeNotes } from '../../../../main/engine/notes/merging.ts';
import { fingerprint } from '../../../../main/io/fingerprint.ts';
import { withFile } from '../../../../main/io/side-files.ts';
import { tracesFolder } from '../../../../main/store/library.ts';
import { WHOLE_TRACE } from '../../../../shared/notes.ts';
import { nativeFixture } from '../../../fixtures/native.ts';
import { annotate, exported, notesOf } from '../sharing/exporting.ts';
import { analysed } from '../traces.ts';

const SIZE = 8 * 2 ** 20;
/** Between two samples, and far from both ends. */
const UNSAMPLED = SIZE / 2 + 20_000;

/** Two cores that differ in one byte, and are like no other test's. */
function twins() {
  const { request, core, write } = nativeFixture('eh-fault');
  const bytes = Buffer.concat([core], SIZE);
  bytes.write(crypto.randomUUID(), SIZE - 100);
  const [one, other] = [1, 2].map((byte) =>
    write(`core.${byte}`, bytes.fill(byte, UNSAMPLED, UNSAMPLED + 1)),
  );
  const sampled = withFile(one, fingerprint);
  expect(withFile(other, fingerprint)).toBe(sampled);
  const open = (file: string) => analysed({ ...request, file });
  const counts = async (...files: string[]) => {
    const found = [];
    for (const file of files) found.push(notesOf(await open(file)).length);
    return found;
  };
  return { one, other, sampled, open, counts };
}

test('dumps that agree in every sample have their own notes, and a copy has its original’s', async () => {
  const { one, other, open, counts } = twins();
  const [first, second] = [await open(one), await open(other)];
  for (const trace of [first, second, second]) annotate(trace, WHOLE_TRACE);
  for (const file of [one, other]) copyFileSync(file, `${file}.copy`);
  expect(await counts(one, other, `${one}.copy`, `${other}.copy`)).toEqual([1, 2, 1, 2]);
});

test('each keeps its notes when both are moved and the analyses are gone', async () => {
  const { one, other, open, counts } = twins();
  annotate(await open(one), WHOLE_TRACE);
  const second = await open(other);
  for (const trace of [second, second]) annotate(trace, WHOLE_TRACE);
  for (const file of [one, other]) renameSync(file, `${file}.moved`);
  rmSync(tracesFolder(), { recursive: true });
  expect(await counts(`${other}.moved`, `${one}.moved`)).toEqual([2, 1]);
});

test('a note that was stored before the two were told apart stays with both', async () => {
  const { one, other, sampled, counts } = twins();
  withNotebook(sampled, (notes) => notes.add({ text: 'old', anchor: WHOLE_TRACE, view: null }, 'author'));
  expect(await counts(one, other)).toEqual([1, 1]);
});

test('a dump that was away when its twin was opened keeps its later notes when it moves', async () => {
  const { one, other, open, counts } = twins();
  await open(one);
  renameSync(one, `${one}.away`);
  await open(other);
  renameSync(`${one}.away`, one);
  annotate(await open(one), WHOLE_TRACE);
  renameSync(one, `${one}.moved`);
  expect(await counts(`${one}.moved`)).toEqual([1]);
});

test('a copy that comes back is merged, whichever of the two the library met first', async () => {
  const { one, other, open } = twins();
  await open(one);
  const returned = await analysed({ file: exported(await open(other)) });
  annotate(returned, WHOLE_TRACE);
  rmSync(tracesFolder(), { recursive: true });
  const own = (await open(other)).identity();
  expect(withNotebook('', (_, database) => mergeNotes(database, own, returned.identity())).added).toBe(1);
});
