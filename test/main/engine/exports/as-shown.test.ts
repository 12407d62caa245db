// An export holds what was on show.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { writeAtomically } from '../../../../main/engine/exports/atomic-file.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { exported, reportData } from '../sharing/exporting.ts';
import { ALL, analysed, SAMPLE } from '../traces.ts';

const FIXTURES = join(import.meta.dirname, '../../../fixtures');
const SAMPLES = { kind: 'samples', bottomUp: false, profile: 0 };

const opened = (text: string) => analysed({ file: scratch().write('input', text) });
const textOf = (trace, format: string, order: object) => readFileSync(exported(trace, format, order), 'utf8');
const saved = (trace, sql: string, order = {}) =>
  parse(textOf(trace, 'csv', { table: { sql }, ...order }), { bom: true });
const tooltips = (svg: string) => Array.from(svg.matchAll(/<title>(.*?)<\/title>/g), ([, text]) => text);

const marks = () =>
  opened(
    JSON.stringify(
      ['login swordfish', 'tick', 'login marlin'].map((name, ts) => ({ ph: 'i', pid: 1, tid: 1, ts, name })),
    ),
  );

test('a query that picks rows by a value saves those rows, without the value', async () => {
  const [trace, sql] = [await marks(), "SELECT time, kind, text FROM events WHERE text LIKE 'login%'"];
  expect(saved(trace, sql).slice(1)).toEqual([
    ['0', 'Marker', '(private)'],
    ['2000', 'Marker', '(private)'],
  ]);
  expect(saved(trace, sql, { withValues: true })[2]).toEqual(['2000', 'Marker', 'login marlin']);
});

test.each(['upper(text)', 'hex(text)', 'group_concat(text)', "'a' || substr(text, 7)"])(
  'the column %s is refused, with the reason',
  async (column) => {
    const trace = await marks();
    expect(() => saved(trace, `SELECT ${column} AS made FROM events`)).toThrow(/“made”.*Add values/);
  },
);

test('a value cannot pass as a column of names', async () => {
  const rows = saved(
    await marks(),
    'SELECT kind FROM events UNION ALL SELECT text FROM events UNION ALL SELECT kind FROM events',
  );
  expect([rows.length, rows.join().includes('swordfish')]).toEqual([10, false]);
});

test('a text that is made of names of code is saved, and so are the very rows that were shown', async () => {
  const trace = await opened('main;parse 3\nmain;render 1\n');
  expect(saved(trace, "SELECT upper(name) || ':' || self FROM functions WHERE self > 0").slice(1)).toEqual([
    ['PARSE:3'],
    ['RENDER:1'],
  ]);
  const table = { sql: 'SELECT name FROM functions ORDER BY random() LIMIT 1', shown: [['render']] };
  expect(saved(trace, '', { table })).toEqual([['name'], ['render']]);
});

test('a picture of changes has them, for functions whose names are private too', async () => {
  const earlier = await opened('main;parse 10\nmain;RegExp: one 5\nmain;RegExp: two 5\nmain;gone 4\n');
  const later = await opened('main;parse 30\nmain;RegExp: two 6\nmain;RegExp: one 2\n');
  later.setBaseline(earlier.own.data.file.path);
  const tree = { kind: 'sample-changes', bottomUp: false, profile: 0, normalised: false };
  expect(
    tooltips(textOf(later, 'svg', { tree }))
      .slice(1)
      .map((text) => text.replace(/ #2/, ''))
      .sort(),
  ).toEqual([
    'RegExp · +1 · 5 → 6',
    'RegExp · −3 · 5 → 2',
    'gone · −4 · 4 → 0',
    'main · +14 · 24 → 38',
    'parse · +20 · 10 → 30',
  ]);
  expect(reportData(later, { tree }).graphs).toMatchObject([{ colouring: 'change' }]);
  expect(() => exported(later, 'folded', { tree })).toThrow(/cannot hold a comparison/);
});

test('a transform of one private name leaves its look-alike be, and a picture starts where it was zoomed to', async () => {
  const trace = await opened('main;RegExp: one 5\nmain;RegExp: two 7\nmain;work;inner 1\n');
  const { name, id } = trace.top({ ...ALL, profile: 0, sort: 'self' }).rows[0];
  const tree = { ...SAMPLES, transforms: [{ kind: 'drop', name, id }] };
  expect(textOf(trace, 'folded', { tree })).toBe('main;RegExp 5\nmain;work;inner 1\n');
  const idOf = (wanted) => trace.top({ ...ALL, profile: 0, sort: 'name', text: wanted }).rows[0].id;
  const svg = textOf(trace, 'svg', { tree, zoom: [idOf('main'), idOf('work')] });
  expect([tooltips(svg), svg.includes('Drop: RegExp #2')]).toEqual([
    ['work · 1 · 100%', 'inner · 1 · 100%'],
    true,
  ]);
  const nothing = { ...SAMPLES, transforms: [{ kind: 'drop', name: 'main' }] };
  expect(() => exported(trace, 'folded', { tree: nothing })).toThrow(/is empty/);
});

test('threads that were found by a private part of their names are those in the graph', async () => {
  const dump = readFileSync(join(FIXTURES, 'android/anr.txt'), 'utf8').replace('"main"', '"main 10.1.2.3"');
  const tree = { kind: 'stacks', bottomUp: false, filter: { text: '10.1.2' } };
  expect(textOf(await opened(dump), 'folded', { tree })).toMatch(/^[^\n]+ 1\n$/);
});

test('a web page has the metric that was shown, and the trace’s other graphs after it', async () => {
  const profile = await analysed({ file: join(FIXTURES, 'profiles/cpu.pb.gz') });
  for (const { profile: number, name } of profile.profiles())
    expect(
      reportData(profile, { tree: { ...SAMPLES, profile: number }, withOtherGraphs: true }).graphs,
    ).toMatchObject([{ title: name }]);
  const tree = { kind: 'stacks', bottomUp: false, filter: {} };
  const { graphs } = reportData(await analysed(SAMPLE), { tree, withOtherGraphs: true });
  expect(graphs.map(({ title }) => title)).toEqual(['Threads', 'Retained memory']);
});

test('a web page has the chart of a heap profile', async () => {
  const census = (time, lines) => `BEGIN_SAMPLE ${time}\n${lines}END_SAMPLE ${time}\n`;
  const head = 'JOB "shop"\nDATE "today"\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n';
  const trace = await opened(head + census('1.0', 'Cart\t100\nOrder\t10\n') + census('2.0', 'Cart\t300\n'));
  expect(reportData(trace).chart).toMatchObject({
    time: [1e9, 2e9],
    total: [110, 300],
    bands: [
      { band: { name: 'Cart' }, bytes: [100, 300] },
      { band: { name: 'Order' }, bytes: [10, 0] },
    ],
  });
});

test.each(['stillframe', 'folded', 'speedscope', 'pprof'])(
  'long names that pack well open again from %s',
  async (format) => {
    const count = format === 'stillframe' ? 8000 : 500;
    const trace = await opened(
      Array.from({ length: count }, (_, at) => `main;${'a'.repeat(3900)}${at} 1\n`).join(''),
    );
    const again = await analysed({ file: exported(trace, format) });
    expect(again.top({ offset: 0, limit: 1, profile: 0, sort: 'self' }).total).toBe(count + 1);
  },
);

test.each(['ENOSPC', 'EFBIG', 'SQLITE_FULL', 'SQLITE_IOERR_WRITE'])(
  '%s says which disk has no room',
  (code) => {
    const fail = () => {
      throw Object.assign(new Error('failed'), { code });
    };
    expect(() => writeAtomically(join(scratch().folder, 'a.svg'), fail)).toThrow(
      /could not be made in the library.*Free some space/,
    );
  },
);

test('a weight that a receiver would refuse is refused to the sender', async () => {
  const trace = await opened(`main;work 1${'0'.repeat(30)}\nmain 1\n`);
  expect(() => exported(trace)).toThrow(/beyond what a .stillframe file can hold/);
});
