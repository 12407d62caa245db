import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { foldedFrom, writeFolded } from '../fixtures/collapsed.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { inspector, inspectorTitle, openFile, rowsOf, search, selectedRowOf, stillframe } from './window.ts';

const folder = mkdtempSync(join(tmpdir(), 'stillframe-picture-'));
const START = '_start;__libc_start_main;__libc_start_call_main;main;serve';

const words = (text: string) => text.replace(/\s+/g, ' ').trim();
const section = async (name: string) =>
  words(await inspector(page).getByRole('region', { name }).innerText());
const selected = async () => words(await selectedRowOf(page, 'Call tree').innerText()).split(' ')[0];
const listed = async () =>
  (await rowsOf(page, 'Call tree').allInnerTexts()).map((text) => words(text).split(' ')[0]);
const transformBar = () => page.getByRole('group', { name: 'Transform the selected function' });

useOneWindow();
beforeAll(async () => {
  const stacks = foldedFrom(
    `${START};copy_rows (app.py:8);memcpy 90`,
    `${START};copy_rows (app.py:9) 20`,
    `${START};render;escape_[i] 48`,
    `${START};log_request 40`,
    'load_config 2',
  );
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  await openFile(app, writeFolded(join(folder, 'app.folded'), stacks));
});
afterAll(() => rmSync(folder, { recursive: true }));

test('the finding leads to a graph that starts at the hot path', async () => {
  await page
    .getByRole('heading', { name: '55% of the samples are in copy_rows and the library code' })
    .waitFor();
  await page.getByRole('button', { name: 'Show in Profile' }).click();
  await page.getByRole('button', { name: 'Unfold 4 callers' }).waitFor();
  await expect.poll(selected).toBe('copy_rows');
  expect(await listed()).toEqual(['serve', 'copy_rows', 'render', 'log_request']);
});

test('the inspector weighs the function, and its callee can be followed', async () => {
  await expect.poll(() => section('Weight')).toMatch(/Self 20 10% Total 110 55%$/);
  expect(await section('Hottest lines')).toMatch(/app.py:8 90 45% app.py:9 20 10%$/);
  expect(await section('Main callers')).toMatch(/serve 110 55%$/);
  await inspector(page).getByRole('button', { name: 'memcpy' }).click();
  await expect.poll(selected).toBe('memcpy');
});

test('the switches give weight to callers', async () => {
  await page.getByRole('checkbox', { name: 'Hide libraries' }).check();
  await expect.poll(selected).toBe('copy_rows');
  await expect.poll(() => section('Weight')).toMatch(/Self 110 55%/);
  await page.getByRole('checkbox', { name: 'Hide libraries' }).uncheck();
  await page.getByRole('checkbox', { name: 'Fold inlined' }).check();
  await page.getByRole('button', { name: 'Unfold 4 callers' }).waitFor();
  await search(page, 'render');
  await expect.poll(() => section('Weight')).toMatch(/Self 48 24%/);
});

test('a function that is found is the one that Focus acts on', async () => {
  await search(page, 'log_request');
  await expect.poll(selected).toBe('log_request');
  await transformBar().getByRole('button', { name: 'Focus' }).click();
  await expect.poll(listed).toEqual(['log_request']);

  // The graph no longer has this one.
  await search(page, 'render');
  await expect.poll(() => transformBar().getByRole('button', { name: 'Focus' }).isDisabled()).toBe(true);
  expect(await inspectorTitle(page)).toBe('render');
  await page.getByRole('button', { name: 'Undo' }).click();
});

test('finding a function outside the trunk unfolds it', async () => {
  await page.getByRole('button', { name: 'Unfold 4 callers' }).waitFor();
  await search(page, 'load_config');
  await expect.poll(selected).toBe('load_config');
  await page.getByRole('button', { name: 'Fold', exact: true }).waitFor();
});

test('names stay whole in the smallest window', async () => {
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(900, 560));
  await page.waitForFunction(() => innerWidth === 900);
  await search(page, 'log_request');
  await expect.poll(selected).toBe('log_request');
  for (const name of [
    selectedRowOf(page, 'Call tree').locator('.clip').first(),
    transformBar().locator('strong'),
  ])
    await expect.poll(() => name.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
});

test('a web page has the finding, without a name that is private', async () => {
  const file = writeFolded(join(folder, 'match.folded'), foldedFrom('main;RegExp: ^secret-[0-9]+$ 100'));
  const output = join(folder, 'match.html');
  await stillframe(['export', file, '-o', output]);
  expect(readFileSync(output, 'utf8')).toContain('100% of the samples are in');
  expect(readFileSync(output, 'utf8')).not.toContain('secret-');
});
