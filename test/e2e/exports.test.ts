// What the window saves is what it shows.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { samplesFrom, writeProfile } from '../fixtures/profiles.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, openFile, rowsOf, runSql, share, showView } from './window.ts';

const folder = mkdtempSync(join(tmpdir(), 'stillframe-exports-'));

async function shared(name: string, format: string) {
  await share({ app, page }, join(folder, name), format);
  return readFileSync(join(folder, name), 'utf8');
}

async function savedTable(name: string, table: string) {
  const file = join(folder, name);
  await answerDialogs(app, file);
  await page.getByRole('grid', { name: table }).getByRole('button', { name: 'Save as CSV' }).click();
  await page.getByRole('button', { name: 'Save…' }).click();
  await expect.poll(() => existsSync(file)).toBe(true);
  await page.getByRole('dialog', { name: 'Share' }).getByRole('button', { name: 'Close' }).click();
  return parse(readFileSync(file), { bom: true, columns: true });
}

useOneWindow();
beforeAll(async () => {
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  await openFile(
    app,
    writeProfile(join(folder, 'after.json'), [samplesFrom('main parse 30', 'main draw 50')]),
  );
});
afterAll(() => rmSync(folder, { recursive: true }));

test('a transform that is made among the functions is in the export', async () => {
  await showView(page, 'Profile');
  await page.getByRole('radio', { name: 'Functions' }).click();
  await expect.poll(() => rowsOf(page, 'Functions').first().innerText()).toContain('draw');
  await page.getByRole('button', { name: 'Drop', exact: true }).click();
  await expect.poll(() => rowsOf(page, 'Functions').count()).toBe(2);
  expect(await shared('dropped.folded', 'Collapsed stacks')).toBe('main;parse 30\n');
  await page.getByRole('button', { name: 'Undo' }).click();
});

test('a comparison is saved with its changes, as a picture and as a table', async () => {
  await answerDialogs(app, writeProfile(join(folder, 'before.json'), [samplesFrom('main parse 70')]));
  await page.getByRole('button', { name: 'Compare…' }).click();
  await page.getByRole('button', { name: 'Choose a file…' }).click();
  await rowsOf(page, 'Changes in the call tree').first().waitFor();
  expect(await shared('changes.svg', 'SVG flame graph')).toContain('−40 ns · 70 ns → 30 ns');
  await page.getByRole('radio', { name: 'Functions' }).click();
  const [first] = await savedTable('changes.csv', 'Changes by function');
  expect(first).toMatchObject({ name: 'draw', self_before: '0', self_after: '50', self_change: '50' });
  expect(Object.keys(first)).not.toContain('id');
});

test('a query that picks rows by a value saves as many as it shows', async () => {
  const file = join(folder, 'marks.json');
  writeFileSync(
    file,
    JSON.stringify(
      ['login one', 'tick', 'login two'].map((name, ts) => ({ ph: 'i', pid: 1, tid: 1, ts, name })),
    ),
  );
  await openFile(app, file);
  await page.getByRole('heading', { name: 'marks.json' }).waitFor();
  await runSql(page, "SELECT time, text FROM events WHERE text LIKE 'login%'");
  await expect.poll(() => rowsOf(page, 'Query result').count()).toBe(2);
  expect(await savedTable('marks.csv', 'Query result')).toEqual([
    { time: '0', text: '(private)' },
    { time: '2000', text: '(private)' },
  ]);
});
