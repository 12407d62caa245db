// V8 snapshots and Java dumps in the window.
import { readFileSync } from 'node:fs';
import { zstdDecompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { hprofFixture } from '../fixtures/hprof.ts';
import { HprofWriter } from '../fixtures/hprof/writer.ts';
import { scratch } from '../fixtures/unpacked.ts';
import { v8Snapshots } from '../fixtures/v8.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, inspector, inspectorTitle, openFile, rowsOf, showView } from './window.ts';

useOneWindow();

const button = (name: string) => page.getByRole('button', { name, exact: true });
const choose = (name: string) => page.getByRole('radio', { name, exact: true }).click();
const textOf = async (table: string) => (await rowsOf(page, table).allInnerTexts()).join('\n');
const path = () => textOf('Shortest path to a root');

async function selectType(name: string) {
  await showView(page, 'Memory');
  await choose('Types');
  await page.getByPlaceholder('Filter by name or file').filter({ visible: true }).fill(name);
  await rowsOf(page, 'Types')
    .filter({ has: page.getByText(name, { exact: true }) })
    .first()
    .click();
  await expect.poll(() => inspectorTitle(page)).toBe(name);
}

test('V8: the finding, weak references on request, and what is new', async () => {
  const { first, second } = v8Snapshots('shop', { flags: ['--track-heap-objects'] });
  await openFile(app, second);
  await page
    .getByText(/The field sessions of Registry/)
    .first()
    .waitFor();

  await selectType('Logo');
  await expect.poll(path).toContain('parts');
  expect(await path()).not.toContain('WeakRef');
  await inspector(page).getByLabel('Follow weak references').check();
  await expect.poll(path).toMatch(/WeakRef.*\s+weak/);

  await answerDialogs(app, first);
  await button('Compare…').click();
  await button('Choose a file…').click();
  await choose('New objects');
  await expect.poll(() => textOf('New objects')).toMatch(/Session\s+shop\.cjs:\d+\s+2,500/);
  await rowsOf(page, 'New objects').filter({ hasText: 'Draft' }).click();
  await expect.poll(() => inspector(page).innerText()).toContain('300 objects');
});

test('V8: allocation stacks are a profile', async () => {
  await showView(page, 'Profile');
  await choose('Functions');
  await expect.poll(() => textOf('Functions')).toContain('Session');
});

test('Java: from a thread to its local, and who shares the rest', async () => {
  await openFile(app, hprofFixture('shop').file);
  await page
    .getByText(/The field sessions of Shop.Registry/)
    .first()
    .waitFor();
  await showView(page, 'Threads');
  await rowsOf(page, 'Threads').filter({ hasText: 'printer' }).first().click();
  await expect.poll(() => textOf('Locals')).toMatch(/Shop\.print\s+Shop\.Report\s+Report\{.*\}\s+80 kB/);
  await expect.poll(() => textOf('Stack')).toContain('Shop.java:57');
  await rowsOf(page, 'Locals').getByRole('button', { name: 'Shop.Report' }).click();
  await expect.poll(path).toMatch(/Shop\.print[^]*printer/);

  await selectType('Shop.Values');
  await expect.poll(() => textOf('Fields')).toContain('"café"');

  await choose('Retained');
  await rowsOf(page, 'Retained memory').filter({ hasText: 'Shared by several roots' }).click();
  await inspector(page)
    .getByRole('button', { name: /printer/ })
    .waitFor();
});

test('Java: each dump of a file that holds two', async () => {
  const writer = new HprofWriter(8);
  const dump = [writer.basics(), writer.root(0x2000), writer.objectArray(0x2000, [])];
  await openFile(app, scratch().write('two.hprof', writer.file(dump, dump)));
  await button('Show the next').click();
  await page.getByText('This is number 2.').first().waitFor();
  await button('Show the first').click();
  await page.getByText('This is number 1.').first().waitFor();
});

test('Java: no share in a cut dump is called a share of the heap', async () => {
  const whole = zstdDecompressSync(readFileSync(hprofFixture('shop').file));
  await openFile(app, scratch().write('cut.hprof', whole.subarray(0, whole.length - 1000)));
  const overview = page.getByRole('article', { name: 'Overview' }).filter({ hasText: 'cut.hprof' });
  const holders = overview.getByRole('region', { name: 'What holds the memory' });
  await expect.poll(() => holders.innerText()).toMatch(/%\s+of what could be read of the heap/);
  expect(await overview.innerText()).not.toMatch(/%\s+of the heap/);
});
