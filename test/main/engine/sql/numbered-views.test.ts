// However the heap's views are reached, the answers are those of plain tables.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SqlConsole } from '../../../../main/engine/sql/console.ts';
import { HeapIndex } from '../../../../main/engine/sql/heap-index.ts';
import { sqlViews } from '../../../../main/engine/sql/views.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { unpacked } from '../../../fixtures/unpacked.ts';
import { snapshotOf } from '../../../fixtures/v8/writer.ts';
import { analysedBytes } from '../../formats/heaps.ts';
import { analysed, SAMPLE } from '../traces.ts';

const JAVA = { file: join(import.meta.dirname, '../../../fixtures/hprof/shop.hprof.zst') };

/** Its ids are all digits, which SQLite may take for numbers. */
function v8Heap() {
  const cases = JSON.parse(unpacked('v8/devtools.json').toString());
  const [{ nodes }] = cases.sort((a, b) => b.nodes.length - a.nodes.length);
  return analysedBytes(JSON.stringify(snapshotOf(nodes)));
}

async function open(analyse) {
  const trace = await analyse();
  const { data } = trace.own;
  const source = { data, queries: trace, heap: new HeapIndex(data) };
  const plain = new Sqlite(':memory:');
  for (const name of ['objects', 'roots', 'edges', 'threads', 'types']) {
    const view = sqlViews()[name];
    const columns = Object.keys(view.columns);
    plain.exec(
      `CREATE TABLE ${name} (${columns.map((one) => (one === 'id' && view.numbering ? 'id TEXT' : one)).join()})`,
    );
    const insert = plain.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => '?').join()})`);
    plain.transaction(() => view.rows(source).forEach((row) => insert.run(row)))();
    for (const column of columns.filter((one) => /^(object|source|target|dominator)$/.test(one)))
      plain.exec(`CREATE INDEX ${name}_${column} ON ${name} (${column})`);
  }
  const values = (query: string) => plain.prepare(query).pluck().all();
  return { data, plain, values, fresh: () => new SqlConsole(data, trace) };
}

const copiesIn = (sql: SqlConsole) => [
  ...sql.run(`SELECT name FROM sqlite_schema WHERE name IN ('obj' || 'ects', 'ed' || 'ges', 'ro' || 'ots')`)
    .rows,
];

interface Picks {
  a: string;
  b: string;
  id: string;
  other: string;
  type: string;
  group: string;
}

/** These must not copy a view. */
const IN_PLACE: ((picks: Picks) => string)[] = [
  ({ a }) => `SELECT *, typeof(object), typeof(bytes) FROM objects WHERE object = ${a}`,
  ({ a, b }) => `SELECT * FROM roots WHERE object IN (${a}, ${b}, 0)`,
  ({ id }) => `SELECT * FROM objects WHERE id = ${id}`,
  ({ id }) => `SELECT * FROM roots WHERE id IN (${id}, '#0', '#1', '#', 7)`,
  ({ id, other }) => `SELECT *, typeof(id) FROM objects WHERE id IN (${id}, ${other}, '0' || ${id})`,
  ({ id, other }) => `SELECT * FROM objects WHERE id = ${id} OR id = ${other}`,
  ({ id }) => `SELECT * FROM objects WHERE id = ${id.replace(/^'(\d+)'$/, '$1')}`,
  () => `SELECT * FROM roots WHERE id IN ('1', '3', 5)`,
  ({ a }) => `SELECT * FROM objects WHERE id IN (SELECT id FROM objects WHERE dominator = ${a})`,
  ({ id }) => `SELECT object FROM objects WHERE id = upper(${id}) COLLATE NOCASE`,
  ({ a }) => `SELECT * FROM objects WHERE object BETWEEN ${a} AND ${a} + 20`,
  ({ a }) => `SELECT * FROM objects WHERE dominator = ${a}`,
  ({ a }) => `SELECT * FROM edges WHERE source > ${a} AND source < ${a} + 9`,
  ({ a }) => `SELECT * FROM edges WHERE target BETWEEN ${a} AND ${a} + 12`,
  ({ a, b }) => `SELECT * FROM edges WHERE source = ${a} OR target = ${b}`,
  ({ a }) => `SELECT * FROM edges JOIN objects ON object = target WHERE source = ${a}`,
  ({ a }) =>
    `SELECT objects.*, edges.label FROM objects, "edges" WHERE objects.object = source AND target = ${a}`,
  ({ a }) => `SELECT * FROM edges e LEFT JOIN OBJECTS AS o ON o.object = e.target WHERE e.source = ${a}`,
  ({ id }) =>
    `SELECT label, b.* FROM objects a JOIN edges ON source = a.object JOIN objects b ON b.object = target WHERE a.id = ${id}`,
  ({ a, b }) =>
    `SELECT a.id, label, b.id FROM objects a JOIN edges ON source = a.object JOIN objects b ON b.object = target
      WHERE a.object IN (${a}, ${b}) AND b.object <> a.object`,
  ({ id }) => `SELECT * FROM edges WHERE target = (SELECT object FROM objects WHERE id = ${id})`,
  ({ a }) =>
    `SELECT type, label FROM edges JOIN objects ON object = target WHERE source BETWEEN ${a} AND ${a} + 5`,
  ({ a }) =>
    `WITH RECURSIVE up(object) AS (SELECT ${a} UNION SELECT dominator FROM up JOIN objects USING (object))
      SELECT object, type FROM up JOIN objects USING (object)`,
  ({ a }) =>
    `WITH RECURSIVE walk(object, depth) AS (
      SELECT ${a}, 0 UNION SELECT target, depth + 1 FROM walk JOIN edges ON source = object WHERE depth < 3 AND NOT weak)
      SELECT depth, id FROM walk JOIN objects USING (object)`,
  ({ a }) =>
    `WITH RECURSIVE back(object, depth) AS (
      SELECT ${a}, 0 UNION SELECT source, depth + 1 FROM edges JOIN back ON target = object WHERE depth < 2)
      SELECT * FROM back`,
  ({ group }) =>
    `SELECT ${group}, count(*), sum(bytes), max(retained), min(id) FROM objects GROUP BY ${group}`,
  ({ group }) => `SELECT DISTINCT ${group} FROM roots`,
  ({ type }) => `SELECT * FROM objects WHERE type = ${type} AND area = 'heap' AND object % 50 = 0`,
  ({ type }) =>
    `SELECT count(*) FROM objects WHERE type = ${type} AND NOT EXISTS (SELECT 1 FROM edges WHERE source = object)`,
  ({ type }) =>
    `SELECT a.name, count(*) FROM objects a JOIN edges ON a.object = source JOIN objects b ON target = b.object
      WHERE b.type = ${type} GROUP BY 1`,
  () => `SELECT object, type, label FROM objects JOIN edges ON object = target WHERE weak`,
  () => `SELECT thread, objects.type FROM threads JOIN objects USING (object)`,
  ({ a }) =>
    `SELECT 'objects', ' FROM edges ' AS edges, (SELECT count(*) FROM edges WHERE source = ${a}) /* roots */`,
  ({ a }) => `WITH edges(source) AS (VALUES (${a})) SELECT id FROM edges JOIN objects ON object = source`,
];

const ANYHOW: ((picks: Picks) => string)[] = [
  ({ a }) => `SELECT * FROM main.objects WHERE object = ${a}`,
  ({ a }) => `SELECT * FROM objects WHERE object IS ${a}`,
  ({ id }) => `SELECT * FROM objects WHERE id = ${id} AND id <> ''`,
  ({ a }) => `SELECT id, label FROM objects LEFT JOIN edges ON source = object WHERE object = ${a}`,
  ({ a }) => `SELECT count(*) FROM threads t JOIN objects o ON o.bytes = t.depth * 8 WHERE o.object > ${a}`,
  ({ a, b }) =>
    `WITH e AS NOT MATERIALIZED (SELECT * FROM edges) SELECT * FROM e WHERE source = ${a} UNION ALL SELECT * FROM e WHERE target = ${b}`,
];

describe.each([
  ['a GHC core', () => analysed(SAMPLE)],
  ['a Java dump', () => analysed(JAVA)],
  ['a V8 snapshot', v8Heap],
])('on %s', (_, analyse) => {
  // The V8 heap is tiny, and is closed after each test.
  const opened = analyse === v8Heap ? () => open(analyse) : lazy(() => open(analyse));

  test('the edges are those that are stored', async () => {
    const { data, values } = await opened();
    const first = data.column('firstEdge');
    const sources = [...first.subarray(1)].flatMap((end, object) => Array(end - first[object]).fill(object));
    expect(values('SELECT source FROM edges ORDER BY rowid')).toEqual(sources);
  });

  test('queries give the rows and column names of plain tables', { timeout: 120_000 }, async () => {
    const { plain, values, fresh } = await opened();
    const among = (query: string) => {
      const found = values(query).map(String);
      return fc.noBias(fc.nat(found.length - 1)).map((at) => found[at]);
    };
    const object = fc.oneof(
      { weight: 4, arbitrary: among('SELECT object FROM objects') },
      among('SELECT object FROM roots'),
      among('SELECT target FROM edges WHERE weak UNION SELECT 0'),
      fc.constantFrom('-1', '1e12', '2.5', '3.0', 'NULL', '(SELECT 40)'),
    );
    const picks = fc.record({
      a: object,
      b: object,
      id: among('SELECT quote(id) FROM objects'),
      other: among('SELECT quote(id) FROM objects'),
      type: among('SELECT DISTINCT quote(type) FROM objects'),
      group: fc.constantFrom('type', 'name', 'module', 'file', 'file, line', 'area', 'type, area', 'bytes'),
    });
    const sorted = (rows: Iterable<unknown>) => Array.from(rows, (row) => JSON.stringify(row)).sort();
    const check = (sql: SqlConsole, query: string) => {
      const expected = plain.prepare(query).raw();
      const { columns, rows } = sql.run(query);
      expect(columns, query).toEqual(expected.columns().map(({ name }) => name));
      expect(sorted(rows), query).toEqual(sorted(expected.all()));
    };
    const kept = fresh();
    const inPlace = fc.property(picks, (picked) => {
      for (const query of IN_PLACE.map((write) => write(picked))) {
        check(kept, query);
        expect(copiesIn(kept), query).toEqual([]);
      }
    });
    await fc.assert(inPlace, { seed: 3, numRuns: 12, endOnFailure: true });
    const mixed = fc.property(
      picks,
      fc.shuffledSubarray([...IN_PLACE, ...ANYHOW], { minLength: 20 }),
      (picked, writes) => {
        const sql = fresh();
        for (const write of writes) check(sql, write(picked));
        sql.close();
      },
    );
    await fc.assert(mixed, { seed: 4, numRuns: 4, endOnFailure: true });
  });

  test('a view alone keeps its order, and its columns their privacy classes', async () => {
    const { plain, values, fresh } = await opened();
    const [type] = values('SELECT quote(type) FROM objects GROUP BY type ORDER BY count(*) DESC');
    for (const query of [
      'SELECT type FROM objects LIMIT 500',
      'SELECT * FROM edges LIMIT 5000',
      `SELECT * FROM objects WHERE type = ${String(type)} LIMIT 5000`,
    ])
      expect([...fresh().run(query).rows], query).toEqual(plain.prepare(query).raw().all());
    const { classes } = fresh().run(
      `SELECT label, id, type || '' FROM edges JOIN objects ON object = target WHERE source = 1`,
    );
    expect(classes).toEqual(['value', 'structure', null]);
  });
});
