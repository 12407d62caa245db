import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SqlConsole } from '../../../../main/engine/sql/console.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { SQL_EXAMPLES } from '../../../../shared/contract/sql.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { analysed, SAMPLE, SAMPLE_FACTS } from '../traces.ts';

async function consoleOn(request) {
  const trace = await analysed(request);
  const sql = new SqlConsole(trace.own.data, trace);
  return { trace, ask: (query: string) => [...sql.run(query).rows] };
}

test('the views give what the sample’s program built, streamed or joined', async () => {
  const { ask } = await consoleOn(SAMPLE);
  const { constructor, count, bytes_each: bytes, at } = SAMPLE_FACTS.cache_leak;
  const leak = `SELECT count(*), sum(bytes), file, line, typeof(bytes) FROM objects WHERE type = '${constructor}'`;
  const expected = [[count, count * bytes, at.file, at.line, 'integer']];
  expect(ask(leak)).toEqual(expected);
  expect(
    ask(
      `SELECT a.name, count(*) FROM objects b JOIN edges ON target = b.object JOIN objects a ON a.object = source WHERE b.type = '${constructor}' GROUP BY 1`,
    ),
  ).toEqual([['Map.Bin', count]]);
  expect(ask(leak)).toEqual(expected);
  const reached =
    'WITH RECURSIVE alive(object) AS (SELECT 0 UNION SELECT target FROM edges JOIN alive ON source = object) SELECT count(*) FROM alive';
  expect(ask(reached)).toEqual(ask('SELECT (SELECT count(*) FROM objects) + (SELECT count(*) FROM roots)'));
});

test.each(['../sample', 'secrets/eventlog.zst', 'profiles/cpu.pb.gz'])(
  'every view and example runs on %s',
  async (name) => {
    const { trace, ask } = await consoleOn(
      name === '../sample' ? SAMPLE : { file: join(import.meta.dirname, '../../../fixtures', name) },
    );
    for (const [view, columns] of Object.entries(trace.sqlViews()))
      for (const row of ask(`SELECT * FROM ${view} LIMIT 1`)) expect(row).toHaveLength(columns.length);
    for (const { query, needs, title } of SQL_EXAMPLES)
      expect(ask(query).length > 0, title).toBe(Boolean(trace.info()[needs]));
  },
);

test('nothing can be written or attached', async () => {
  const { ask } = await consoleOn(SAMPLE);
  const { folder } = scratch();
  ask('SELECT count(*) FROM threads JOIN stacks USING (stack)');
  for (const query of [
    `ATTACH '${folder}/a' AS a`,
    `/* SELECT */ VACUUM INTO '${folder}/b'`,
    '-- SELECT\nPRAGMA query_only = OFF',
    `SELECT 1; VACUUM INTO '${folder}/c'`,
    'WITH x AS (SELECT 1) DELETE FROM threads RETURNING 1',
    `SELECT load_extension('${folder}/d')`,
    'SELECT ?',
    '',
  ])
    expect(() => ask(query), query).toThrow(InputError);
  expect(readdirSync(folder)).toEqual([]);
  expect(ask('SELECT count(*) > 0, 9007199254740993 FROM threads')).toEqual([[1, '9007199254740993']]);
});
