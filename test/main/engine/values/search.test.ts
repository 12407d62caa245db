// The expected texts are those in the programs' sources.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportTrace } from '../../../../main/engine/exports/export.ts';
import { withRedactedTrace } from '../../../../main/engine/sharing/redacted-trace.ts';
import { SqlConsole } from '../../../../main/engine/sql/console.ts';
import { saveValue } from '../../../../main/engine/values/save.ts';
import { searchValues } from '../../../../main/engine/values/search.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { hprofFixture } from '../../../fixtures/hprof.ts';
import { mallocFixture } from '../../../fixtures/malloc.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { v8Snapshots } from '../../../fixtures/v8.ts';
import { ALL, analysed } from '../traces.ts';

function search(trace, text: string, type?: string) {
  const running = searchValues(trace.own, text, type && trace.findTypes(type)[0].subject);
  running.steps.toArray();
  const { rows } = running.hits(ALL);
  const lines = rows.map(({ name, match }) => `${name}: ${match.before}[${match.text}]${match.after}`);
  return { rows, lines, notes: running.notes() };
}

const whole = (trace, { object }) => trace.valuePart({ object, offset: 0, limit: 1e6 });

describe('Haskell', () => {
  const opened = lazy(() => analysed(ghcFixture('faults/values').request));
  const ask = (trace, query: string) =>
    new SqlConsole(trace.own.data, trace, trace.own.contents).run(query).rows.toArray();

  test.each([
    ['é ☕ 𝄞', 'list: naïve caf[é ☕ 𝄞]'],
    ['世界', 'Text: Grüße, [世界]'],
    ['quick', 'Text: [quick]'],
    ['brown', 'bytes: the quick [brown] fox'],
    ['example.org', 'ByteString: [example.org]'],
    ['org:8080', 'bytes: Host: example.[org:8080]'],
    // Since bytestring 0.12, a ShortByteString is a newtype of this.
    ['short bytes', 'ByteArray: [short bytes]'],
  ])('%s is found once', async (text, line) => {
    const { lines, rows } = search(await opened(), text);
    expect(lines).toEqual([line]);
    expect(rows[0].holder).not.toBeNull();
  });

  test('a type narrows the search, or is refused if it has no text', async () => {
    const trace = await opened();
    expect(search(trace, '世界', 'ARR_WORDS').lines).toEqual(['bytes: Grüße, [世界]']);
    expect(() => search(trace, '世界', 'Values')).toThrow(/no strings or buffers/);
  });

  test('SQL has each value once, in place and in a copy', async () => {
    const trace = await opened();
    expect(ask(trace, `SELECT value FROM objects WHERE value LIKE '%☕%' AND name = 'list'`)).toEqual([
      ['naïve café ☕ 𝄞'],
    ]);
    expect(
      ask(trace, `SELECT name FROM main.objects WHERE rowid > 0 AND value = '${-(10n ** 30n)}'`),
    ).toEqual([['Integer']]);
  });

  test('SQL reads no value that it does not need', async () => {
    const trace = await opened();
    const sql = new SqlConsole(trace.own.data, trace, () => expect.unreachable());
    for (const query of [
      'SELECT count(*) FROM objects a JOIN types USING (bytes)',
      'SELECT max(rowid) FROM objects',
    ])
      sql.run(query).rows.toArray();
  });

  test('nothing that is made of a value leaves in a default export', async () => {
    const { own } = await opened();
    const saved = (query: string, withValues = false) =>
      withRedactedTrace(own, { withValues, withSource: false }, (one) => [...one.queryRows(query)].slice(1));
    const from = `FROM objects WHERE value = '123456789'`;
    expect(saved(`SELECT name, value ${from}`, true)).toEqual([['Int', '123456789']]);
    expect(saved(`SELECT name, value ${from}`)).toEqual([['Int', expect.not.stringContaining('123')]]);
    expect(() => saved(`SELECT value + 0 ${from}`)).toThrow(/Add values/);
    expect(() => saved(`SELECT value + 0 ${from} UNION SELECT bytes FROM objects`)).toThrow(/Add values/);
    expect(saved('SELECT count(*) * 0 FROM objects')).toEqual([[0]]);
  });

  test('a shared file says that it has no values', async () => {
    const file = join(scratch().folder, 'values.stillframe');
    exportTrace(
      (await opened()).own,
      { format: 'stillframe', withValues: true, withSource: false },
      file,
      () => {},
    );
    const shared = await analysed({ file });
    expect(() => search(shared, 'quick')).toThrow(/cannot be searched.*original dump/);
    const { notes } = new SqlConsole(shared.own.data, shared, shared.own.contents).run(
      'SELECT * FROM objects',
    );
    expect(notes).toEqual([expect.stringContaining('original dump')]);
  });

  test('a ByteString from malloc is found in place of its block, and saved whole', async () => {
    const trace = await analysed(mallocFixture('buffers').request);
    const { rows } = search(trace, 'b'.repeat(2000));
    expect(rows.filter(({ name }) => name === 'ByteString')).toHaveLength(100);
    // The stream, and the 40 that wait for their finalizers.
    expect(rows.filter(({ area }) => area !== null)).toHaveLength(41);
    const file = join(scratch().folder, 'image');
    saveValue(trace.own, rows.find(({ name }) => name === 'ByteString')!.object, file);
    expect(readFileSync(file, 'latin1')).toBe('b'.repeat(30000));
  });
});

test('V8: joined, sliced and cut strings', async () => {
  const trace = await analysed({ file: v8Snapshots('texts').first });
  const held = (text: string) => search(trace, text).rows.map(({ holder }) => holder?.edge);
  expect(held('ÜN, 世界 😀')).toEqual(['wide']);
  expect(held('HALF, THE RIGHT')).toEqual(['joined']);
  expect(held('THE RIGHT HALF')).toEqual(['joined']);
  expect(search(trace, 'ONLY A KEY').rows[0].holder?.name).toBe('Object');
  expect(held('BEFORE THE SLICE')).toEqual(['parent']);
  expect(search(trace, 'END OF A LONG')).toMatchObject({
    rows: [],
    notes: [expect.stringContaining('V8 cuts')],
  });
  expect(whole(trace, search(trace, 'START OF A LONG').rows[0]).notes).toEqual([
    expect.stringContaining('V8 cuts'),
  ]);
  const { rows } = search(trace, 'PIECE 4998, PIECE');
  const pieces = Array.from({ length: 5000 }, (_, piece) => `PIECE ${piece}, `);
  expect(rows.map((hit) => whole(trace, hit).text)).toEqual([`FIRST PIECE OF MANY, ${pieces.join('')}`]);
});

test('Java: a String is found in place of its array', async () => {
  const trace = await analysed(hprofFixture('shop'));
  const strings = search(trace, 'java.home');
  expect(strings.lines).toContain('String: [java.home]');
  expect(strings.rows.filter(({ holder }) => holder?.name === 'String')).toEqual([]);
  expect(search(trace, 'java.home', 'byte[]').lines).toContain('byte[]: [java.home]');
});

test('SQL has the hex of a binary array on one line', async () => {
  const trace = await analysed(hprofFixture('shop'));
  const { rows } = new SqlConsole(trace.own.data, trace, trace.own.contents).run(
    `SELECT value FROM objects WHERE name = 'byte[]' AND bytes > 100 AND value LIKE '00 00 %' LIMIT 1`,
  );
  expect(rows.toArray()).toEqual([[expect.stringMatching(/^([\da-f]{2} ){17}/)]]);
});
