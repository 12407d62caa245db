// Figures that fit their field, and still cannot be true.
import { join } from 'node:path';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { withNotebook } from '../../../../main/engine/notes/notebooks.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { exported, notesOf } from '../../engine/sharing/exporting.ts';
import { analysed } from '../../engine/traces.ts';
import { fileOf, partsOf } from './forging.ts';

const LOG = join(import.meta.dirname, '../../../fixtures/stillframe/version-1-eventlog.stillframe');

async function expectRefused(file: string, changes: Record<string, (part) => unknown>) {
  for (const [what, change] of Object.entries(changes)) {
    const parts = partsOf(file);
    change(parts);
    await expect(analysed({ file: fileOf(parts) }), what).rejects.toThrow(/damaged Stillframe trace/);
  }
}

test('of a heap', async () => {
  await expectRefused(exported(await analysed(ghcFixture('faults/lock-cycle').request)), {
    'half a byte': (parts) => (parts.size = Float64Array.from(parts.size, (size: number) => size + 0.5)),
    'more than can be added up': (parts) => (parts.size = new Float64Array(parts.size.length).fill(2 ** 52)),
    'threads at one address': ({ address }) => address.fill(0),
    'half an address': ({ address }) => (address[address.length - 1] = 0.5),
  });
});

test('of samples and events', async () => {
  await expectRefused(LOG, {
    'a function without a frame': ({ frameFunction }) => frameFunction.fill(1),
    'weights that overflow': ({ sampleWeight }) => sampleWeight.fill(1e308),
    'samples out of order': ({ sampleTime }) => sampleTime.reverse(),
    'events out of order': ({ eventTime }) => eventTime.reverse(),
    'an endless recursion': ({ stackRepeat }) => stackRepeat.fill(2 ** 31 - 1),
    'endless generations': ({ pauseGeneration }) => pauseGeneration.fill(2 ** 31 - 1),
    'an endless span': ({ spanLength }) => spanLength.fill(1e308),
  });
});

test('a table that unpacks to thousands of times its size', async () => {
  const row = { message: 'x'.repeat(1e6), remedy: null, nativeOnly: false };
  const file = fileOf({ ...partsOf(LOG), warnings: Array(80).fill(row) });
  // The writer packs loosely enough to be believed.
  expect(partsOf(file).warnings).toHaveLength(80);
  const database = new Sqlite(file);
  database.function('tightly', (data) => zstdCompressSync(zstdDecompressSync(data)));
  database.exec('UPDATE parts SET data = tightly(data)').close();
  await expect(analysed({ file })).rejects.toThrow(/more memory/);
});

test('a note whose edits cannot be counted further can still be edited and passed on', async () => {
  const trace = await analysed({ file: fileOf(partsOf(LOG)) });
  const [{ id, edits: theirs }] = notesOf(trace);
  withNotebook(trace.identity().fingerprint, (book) => {
    book.edit(id, 'first', 'editor');
    const [note] = book.list();
    const copy = Object.keys(note.edits).find((one) => !(one in theirs));
    book.merge([{ ...note, edits: { ...note.edits, [copy]: Number.MAX_SAFE_INTEGER } }]);
    book.edit(id, 'second', 'editor');
  });
  expect(partsOf(exported(trace)).notes).toMatchObject([{ text: 'second' }]);
});
