import { copyFileSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../../shared/input/problems.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { json, text } from '../../cli/run.ts';
import { newLibrary } from '../../engine/notes/libraries.ts';
import { everythingIn, exported } from '../../engine/sharing/exporting.ts';
import { ALL, analysed, SAMPLE } from '../../engine/traces.ts';

const VERSION_1 = join(import.meta.dirname, '../../../fixtures/stillframe/version-1.stillframe');

function altered(alter: (database) => void, from = VERSION_1, folder = scratch().folder) {
  const file = join(folder, `${crypto.randomUUID()}.stillframe`);
  copyFileSync(from, file);
  const database = new Sqlite(file);
  alter(database);
  database.close();
  return file;
}

/** Changes a part and mends its checksum, as someone who knows the format would. */
function forge(database, name: string, change: (bytes: Buffer) => Buffer | string) {
  const select = 'SELECT data FROM parts WHERE name = ? AND number = 0';
  const bytes = Buffer.from(change(zstdDecompressSync(database.prepare(select).pluck().get(name))));
  database
    .prepare('UPDATE parts SET data = ?, crc = ? WHERE name = ? AND number = 0')
    .run(zstdCompressSync(bytes), crc32(bytes), name);
}

test.each([
  ['PRAGMA user_version = 3', /newer Stillframe/],
  ['CREATE VIEW extra AS SELECT 1', /tables are not those/],
  ['CREATE TRIGGER extra AFTER INSERT ON parts BEGIN SELECT 1; END', /tables are not those/],
  ["UPDATE columns SET length = 2000000000 WHERE name = 'site'", /damaged/],
  ["UPDATE parts SET crc = 0 WHERE name = 'size'", /damaged/],
  ["DELETE FROM parts WHERE name = 'frames'", /damaged/],
  ["DELETE FROM parts WHERE name = 'trace'", /damaged/],
])('%s is refused', async (sql, message) => {
  await expect(analysed({ file: altered((database) => database.exec(sql)) })).rejects.toThrow(message);
});

test('a file that was cut short is refused', async () => {
  const file = altered(() => {});
  truncateSync(file, readFileSync(file).length / 2);
  await expect(analysed({ file })).rejects.toThrow(/damaged Stillframe trace/);
});

test('forged numbers give answers or one clear error', async () => {
  const { folder } = scratch();
  const source = exported(await analysed(ghcFixture('faults/lock-cycle').request));
  const names = [
    'site',
    'size',
    'firstEdge',
    'edgeTarget',
    'edgeLabel',
    'labelEnds',
    'stackParent',
    'stackFrame',
    'threads',
    'waits',
  ];
  const property = fc.asyncProperty(
    fc.constantFrom(...names),
    fc.nat(),
    fc.integer({ min: 0, max: 255 }),
    async (name, at, byte) => {
      const change = (bytes: Buffer) => {
        if (name !== 'threads' && name !== 'waits')
          return bytes.fill(byte, at % bytes.length, (at % bytes.length) + 1);
        const numbers = [...String(bytes).matchAll(/(?<=[:[])\d+/g)];
        const { index, 0: old } = numbers[at % numbers.length];
        return `${bytes.subarray(0, index)}${byte ** (at % 4)}${bytes.subarray(index + old.length)}`;
      };
      const trace = await analysed({
        file: altered((database) => forge(database, name, change), source, folder),
      }).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (!trace) return;
      for (const { thread } of trace.threads(ALL).rows)
        [trace.frames({ ...ALL, thread }), trace.wait(thread)].forEach(String);
      for (const { object } of trace.objects({ offset: 0, limit: 30 }).rows)
        expect(trace.path({ object, fold: true }).length).toBeGreaterThan(0);
      trace.close();
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 80 });
});

test('its paths do not bring a file from beside it into view or into the next export', () => {
  const { folder } = scratch();
  mkdirSync(join(folder, 'src'));
  writeFileSync(join(folder, 'src/Stats.hs'), `module Stats where\n${'local = "private"\n'.repeat(50)}`);
  const [file, next] = [altered(() => {}, VERSION_1, folder), join(folder, 'next.stillframe')];
  for (const sign of ['"private"', folder]) expect(text('summary', file)).not.toContain(sign);
  text('export', file, '-o', next, '--with-source');
  expect(everythingIn(next).includes('local = ')).toBe(false);
  expect(text('summary', file, '--source', folder)).toContain(join(folder, 'src/Stats.hs'));
});

test('a merged note cannot lead to a file that the dump does not name', () => {
  const sent = join(scratch().folder, 'sent.stillframe');
  text('note', 'add', SAMPLE.file, 'On a line', '--line', 'Cache.hs:31');
  text('export', SAMPLE.file, '-o', sent);
  // The library would keep the anchor that it has from that export.
  newLibrary();
  const { folder, write } = scratch();
  const [dump, next] = [join(folder, 'shop.core.zst'), join(folder, 'next.stillframe')];
  copyFileSync(SAMPLE.file, dump);
  write('keys.js', 'local = "private"\n'.repeat(50));
  const returned = altered(
    (database) =>
      forge(database, 'notes', (bytes) =>
        String(bytes).replaceAll('"file":"src/Cache.hs","module":"Cache"', '"file":"keys.js","module":null'),
      ),
    sent,
  );
  const exe = ['--exe', join(SAMPLE.file, '../shop')];
  text('note', 'merge', dump, returned, ...exe);
  expect(json('note', 'list', dump, ...exe).notes.at(-1).on).toMatchObject({
    kind: 'line',
    gone: true,
    file: null,
  });
  text('export', dump, '-o', next, '--with-source', ...exe);
  expect(everythingIn(next).includes('local = ')).toBe(false);
});
