import { join } from 'node:path';
import { expect, test } from 'vitest';
import { searchValues } from '../../main/engine/values/search.ts';
import { scratch } from '../fixtures/unpacked.ts';
import { ALL, analysed } from '../main/engine/traces.ts';
import { dumped, PYTHONS, pythonFolder } from './conda.ts';

test.each(PYTHONS)('Python %s: entries and previews are as it writes them itself', async (version) => {
  const python = join(pythonFolder(version), 'bin/python');
  const { file, truth } = await dumped(scratch().folder, python, [join(import.meta.dirname, 'values.py')]);
  const trace = await analysed({ file });
  const [shelf] = trace.objects({ subject: trace.findTypes('Shelf')[0].subject, ...ALL }).rows;
  const fields = trace.fields({ object: shelf.object, ...ALL }).rows;
  const pageOf = (name) =>
    trace.entries({ object: fields.find(({ label }) => label === name).object.object, order: 'own', ...ALL });
  for (const [name, entries] of Object.entries(truth)) {
    const { rows, note } = pageOf(name);
    expect([note, rows.map(({ key, value }) => (key ? `${key.text}: ${value.text}` : value.text))]).toEqual([
      null,
      entries,
    ]);
  }
  expect(pageOf('table').rows.filter(({ key, value }) => !key.object || !value.object)).toEqual([]);

  const search = searchValues(trace.own, '😀 sought-1');
  search.steps.toArray();
  expect(search.hits(ALL).rows.map(({ object }) => object)).toContain(
    pageOf('scalars').rows[9].value.object.object,
  );
});
