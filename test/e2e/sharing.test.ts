import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { walkToLeak } from './leak-walk.ts';
import {
  answerDialogs,
  inspector,
  inspectorTitle,
  launch,
  markedSource,
  rowsOf,
  runSql,
  SAMPLE,
  selectedRowOf,
  share,
  showView,
  stillframe,
  utilityProcesses,
  writeNote,
} from './window.ts';

const folder = mkdtempSync(join(tmpdir(), 'stillframe-sharing-'));
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

const environmentOf = (who: string) => ({
  ...process.env,
  STILLFRAME_HOME: join(folder, who),
  STILLFRAME_AUTHOR: who,
});

async function launchAs(who: string, ...args: string[]) {
  const window = await launch({ args, env: environmentOf(who) });
  onTestFinished(() => window.app.close().catch(() => {}));
  return window;
}

async function answer(who: string, ...args: string[]) {
  return JSON.parse(await stillframe([...args, '--json'], { env: environmentOf(who) }));
}

const editor = (page: Page) => page.getByRole('textbox', { name: 'Note', exact: true });
const cards = (page: Page) => page.getByRole('main').getByRole('article');

async function viewsOf(page: Page) {
  const seen: string[][] = [];
  const read = async (table: string) => {
    await rowsOf(page, table).nth(2).getByRole('gridcell').nth(1).waitFor();
    seen.push((await rowsOf(page, table).allInnerTexts()).slice(0, 3));
  };
  await showView(page, 'Overview');
  await page.getByRole('group', { name: 'Who waits for whom' }).first().waitFor();
  seen.push(await page.getByRole('main').getByRole('listitem').getByRole('heading').allInnerTexts());
  await showView(page, 'Threads');
  await read('Threads');
  await showView(page, 'Memory');
  for (const table of ['Types', 'Allocation sites', 'Retainer sets']) {
    await page.getByRole('radio', { name: table }).click();
    await read(table);
  }
  return seen;
}

test('a trace is annotated, sent, answered from an empty library, and the answer merged', async () => {
  const [sent, returned] = [join(folder, 'mail', 'shop.stillframe'), join(folder, 'reply.stillframe')];
  mkdirSync(join(folder, 'mail'));
  const sender = await launchAs('sender');
  await walkToLeak(sender.page);
  const views = await viewsOf(sender.page);
  await sender.page.getByRole('radio', { name: 'Types' }).click();
  await rowsOf(sender.page, 'Types')
    .filter({ hasText: /^\s*CachedReply/ })
    .click();
  await sender.page.keyboard.press('n');
  await writeNote(sender.page, 'Nothing **ever** removes these');
  await selectedRowOf(sender.page, 'Types').getByRole('img', { name: '1 note' }).waitFor();

  await sender.page.getByRole('radio', { name: 'Retained' }).click();
  await sender.page.getByRole('combobox', { name: 'Direction' }).selectOption('Bottom-up');
  await rowsOf(sender.page, 'Retained memory').filter({ hasText: 'thunk recordRequest' }).first().click();
  await inspector(sender.page).getByRole('heading', { name: 'Stats.hs' }).waitFor();
  await inspector(sender.page).getByRole('button', { name: 'Add note' }).click();
  await writeNote(sender.page, 'A lazy counter');
  expect(await share(sender, sent)).toMatch(/2 notes by sender.*Lines around notes, from 2 source files/s);
  await sender.app.close();

  const receiver = await launchAs('receiver', sent);
  const { page } = receiver;
  expect(await viewsOf(page)).toEqual(views);
  await showView(page, 'Notes');
  await expect.poll(() => cards(page).count()).toBe(2);
  expect(await cards(page).first().locator('strong').innerText()).toBe('ever');
  await cards(page).nth(1).getByRole('heading').getByRole('button').click();
  await expect.poll(() => page.getByRole('combobox', { name: 'Direction' }).inputValue()).toBe('true');
  await expect
    .poll(() => selectedRowOf(page, 'Retained memory').innerText())
    .toContain('thunk recordRequest');
  await showView(page, 'Notes');
  await cards(page).first().getByRole('button', { name: 'Type CachedReply' }).click();
  await expect.poll(() => inspectorTitle(page)).toBe('CachedReply');
  await expect.poll(() => markedSource(page)).toContain('CachedReply 200 page');
  await inspector(page).getByRole('button', { name: 'Reply', exact: true }).click();
  await writeNote(page, 'I will bound it');
  await share(receiver, returned);
  await receiver.app.close();

  const again = await launchAs('sender', SAMPLE);
  await showView(again.page, 'Notes');
  await answerDialogs(again.app, returned);
  for (const outcome of ['1 new note came in.', 'Nothing new']) {
    await again.page.getByRole('button', { name: 'Merge a returned copy…' }).click();
    await again.page.getByText(outcome).waitFor();
    await expect.poll(() => cards(again.page).count()).toBe(3);
  }
  expect(await cards(again.page).nth(1).innerText()).toMatch(/Type CachedReply.*I will bound it.*receiver/s);
  await again.page.getByRole('button', { name: 'Copy as Markdown' }).click();
  await expect
    .poll(() => again.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('Nothing **ever** removes these');
  expect([sender, receiver, again].flatMap(({ errors }) => errors)).toEqual([]);
}, 300_000);

test('notes are text, are shared with the command line, and can be undeleted', async () => {
  const { app, page, errors } = await launchAs('writer', SAMPLE);
  await showView(page, 'Notes');
  const hostile =
    '<img src=x onerror="document.title=1"> ![a](https://tracker.invalid/a.png) [b](javascript:alert(1))';
  await answer('writer', 'note', 'add', SAMPLE, hostile);
  await cards(page).getByText('<img src=x').waitFor();
  expect(await cards(page).locator('img, [href^=javascript]').count()).toBe(0);

  await app.evaluate(({ dialog, shell }) => {
    dialog.showMessageBox = async ({ detail }, { detail: shown } = { detail }) => (
      (globalThis.asked = shown),
      { response: 0 }
    );
    shell.openExternal = async () => void (globalThis.asked = 'opened');
  });
  await cards(page).getByRole('link').click();
  await expect.poll(() => app.evaluate(() => globalThis.asked)).toBe('https://tracker.invalid/a.png');

  await page.getByRole('button', { name: 'Delete note' }).click();
  await cards(page).waitFor({ state: 'detached' });
  expect((await answer('writer', 'note', 'list', SAMPLE)).notes).toEqual([]);
  await page.getByRole('button', { name: 'Undo' }).click();
  await cards(page).waitFor();
  expect((await answer('writer', 'note', 'list', SAMPLE)).notes).toMatchObject([
    { text: hostile, author: 'writer' },
  ]);
  expect(errors).toEqual([]);
});

test('a kill while typing and exporting loses no saved note and leaves no broken file', async () => {
  const output = join(folder, 'out');
  mkdirSync(output);
  const { app, page } = await launchAs('unlucky', SAMPLE);
  await showView(page, 'Notes');
  await page.getByRole('button', { name: 'Add note' }).click();
  await editor(page).pressSequentially('saved for sure');
  await page.getByRole('status').getByText('Saved', { exact: true }).waitFor();
  await editor(page).pressSequentially(' and perhaps more');

  await answerDialogs(app, join(output, 'cut.stillframe'));
  await page.getByRole('button', { name: 'Share…' }).click();
  await page.getByRole('button', { name: 'Save…' }).click();
  await expect.poll(() => utilityProcesses(app, 'Stillframe export'), { interval: 5 }).not.toEqual([]);
  const pids = await app.evaluate((electron) => electron.app.getAppMetrics().map(({ pid }) => pid));
  for (const pid of pids.reverse()) spawnSync('kill', ['-KILL', String(pid)]);

  expect((await answer('unlucky', 'note', 'list', SAMPLE)).notes[0].text).toMatch(/^saved for sure/);
  for (const name of readdirSync(output))
    expect((await answer('unlucky', 'note', 'list', join(output, name))).notes).toHaveLength(1);
});

test('SQL runs, links into the views, can be cancelled, and tables save as CSV', async () => {
  const { app, page, errors } = await launchAs('asker', SAMPLE);
  await page.getByText('Deadlock', { exact: true }).first().waitFor();
  await runSql(page, "SELECT 'an earlier answer'");
  await rowsOf(page, 'Query result').waitFor();
  await runSql(
    page,
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n',
  );
  await page.getByRole('button', { name: 'Cancel the SQL query' }).click();
  await expect.poll(() => utilityProcesses(app, 'Stillframe SQL')).toEqual([]);
  await page.getByRole('status').getByText('The query was cancelled.').waitFor();
  expect(await rowsOf(page, 'Query result').count()).toBe(0);
  await runSql(page, 'DELETE FROM objects');
  await page.getByRole('alert').getByText('Only one query that reads').waitFor();
  await runSql(page, "SELECT object, type FROM objects WHERE name = 'CachedReply' LIMIT 2");
  await rowsOf(page, 'Query result').first().getByRole('button').first().click();
  await expect.poll(() => inspectorTitle(page)).toBe('CachedReply');
  await rowsOf(page, 'Query result').first().getByRole('button').last().click();
  await expect.poll(() => selectedRowOf(page, 'Types').innerText()).toContain('CachedReply');

  const file = join(folder, 'types.csv');
  await answerDialogs(app, file);
  await page.getByRole('grid', { name: 'Types' }).getByRole('button', { name: 'Save as CSV' }).click();
  await page.getByRole('button', { name: 'Save…' }).click();
  await expect.poll(() => existsSync(file)).toBe(true);
  const [header, ...lines] = readFileSync(file, 'utf8').trim().split('\r\n');
  const { rows } = await answer('asker', 'heap', SAMPLE, '--limit', '0');
  expect(lines).toHaveLength(rows.length);
  expect(Number(lines[0].split(',')[header.split(',').indexOf('bytes')])).toBe(rows[0].bytes);
  expect(errors).toEqual([]);
});
