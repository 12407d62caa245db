// Findings, waits, the object inspector, search and comparison.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ghcFixture } from '../fixtures/ghc.ts';
import { app, page, useOneWindow } from './one-window.ts';
import {
  answerDialogs,
  dropFile,
  inspector,
  inspectorTitle,
  markedSource,
  openFile,
  rowsOf,
  SAMPLE,
  search,
  selectedRowOf,
  showView,
} from './window.ts';

useOneWindow();

const title = () => inspectorTitle(page);
const button = (name: string | RegExp) => page.getByRole('button', { name });
const section = (name: string) => inspector(page).getByRole('region', { name, exact: true });
const finding = (text: string) =>
  page.getByRole('region', { name: 'Findings' }).getByRole('listitem').filter({ hasText: text });

test('a dump dropped on the welcome screen opens on its findings', async () => {
  await button('Open the sample').waitFor();
  await dropFile(page, SAMPLE);
  await button(/Overview\s*3 findings/).waitFor();
  expect(await page.getByRole('article').innerText()).not.toContain('libraries');

  await finding('Unevaluated').getByRole('button', { name: 'Stats.hs:22', exact: true }).first().click();
  await inspector(page).getByRole('heading', { name: 'Stats.hs' }).waitFor();
  expect(await finding('CachedReply').locator('code').allInnerTexts()).toContain('CachedReply');
});

test('the picture of a deadlock leads to its threads, and on to what they wait for', async () => {
  await finding('deadlocked')
    .getByRole('group', { name: 'Who waits for whom' })
    .getByRole('button', { name: /^refund/ })
    .click();
  await expect.poll(title).toBe('Thread “refund”');
  await expect.poll(() => section('Who must act').innerText()).toContain('restock');
  await expect.poll(() => section('Who else can reach it').innerText()).toMatch(/restock.*deadlocked/s);
  await section('Waits for').getByRole('button').click();
  await expect.poll(title).toBe('MVar');
});

test('goes back and forward by button, key and mouse', async () => {
  await button('Back').click();
  await expect.poll(title).toBe('Thread “refund”');
  await page.keyboard.press('Alt+ArrowRight');
  await expect.poll(title).toBe('MVar');
  await inspector(page).dispatchEvent('mouseup', { button: 3 });
  await expect.poll(title).toBe('Thread “refund”');
});

test('marks the deadlocked threads and no others', async () => {
  await showView(page, 'Threads');
  await expect
    .poll(async () =>
      (await rowsOf(page, 'Threads').filter({ hasText: 'deadlocked' }).allInnerTexts()).sort(),
    )
    .toEqual([expect.stringContaining('refund'), expect.stringContaining('restock')]);
});

test('shows the leak in Memory, and what ignoring its holder would free', async () => {
  await showView(page, 'Overview');
  await finding('CachedReply').getByRole('button', { name: 'Show in Memory' }).click();
  await page.getByRole('note').filter({ hasText: 'A TVar, with 12,000' }).waitFor();
  await expect.poll(() => selectedRowOf(page, 'Retained memory').innerText()).toContain('CachedReply');

  await button('All retainers').click();
  await rowsOf(page, 'All retainers').filter({ hasText: 'TVar' }).first().click();
  await button('Ignore this retainer').click();
  await inspector(page).getByText('0 of 12,000 objects would remain').waitFor();
  await button('Stop ignoring TVar').click();
  await rowsOf(page, 'All retainers').filter({ hasText: 'TVar' }).first().waitFor();

  await rowsOf(page, 'Retained memory').filter({ hasText: 'Shared by several roots' }).click();
  await inspector(page).getByText('ending any one of them would free none of it').waitFor();
  await page.getByRole('radio', { name: 'Retainer sets' }).click();
  await expect.poll(() => rowsOf(page, 'Retainer sets').first().innerText()).toMatch(/TVar.*CachedReply/s);
});

test('finds a thread, a source line, a type and an address', async () => {
  await search(page, 'worker-3');
  await expect.poll(() => selectedRowOf(page, 'Threads').innerText()).toContain('worker-3');
  await search(page, 'Cache.hs:31');
  await expect.poll(() => markedSource(page)).toContain('Map.insert');
  await search(page, 'Product');
  await expect.poll(() => selectedRowOf(page, 'Types').innerText()).toMatch(/Product.*240/s);
  await expect.poll(title).toBe('Product');

  const address = await section('Largest objects').locator('code').first().innerText();
  await showView(page, 'Overview');
  await search(page, address);
  await inspector(page).getByText(address).waitFor();
  await expect.poll(title).toBe('Product');
});

test('finds nothing wrong with a healthy heap, and walks its values', async () => {
  await openFile(app, ghcFixture('faults/values').request.file);
  await page.getByText('Nothing stands out in the live heap').waitFor();
  await search(page, 'Values');
  await expect.poll(title).toBe('Values');
  await rowsOf(page, 'Fields').filter({ hasText: '123456789' }).getByRole('button').click();
  await expect.poll(() => inspector(page).getByTitle('Preview').innerText()).toBe('123456789');
  await rowsOf(page, 'Referrers').getByRole('button', { name: 'Values' }).click();
  await expect.poll(title).toBe('Values');
});

test('says why a file cannot be compared with', async () => {
  const { request } = ghcFixture('faults/growth-after');
  await openFile(app, request.file);
  await page.getByRole('tabpanel').getByTitle(request.file).waitFor();
  const notes = join(process.env.STILLFRAME_HOME!, 'notes.txt');
  writeFileSync(notes, 'Buy milk.\n'.repeat(100));
  await answerDialogs(app, notes);
  await button('Compare…').click();
  await button('Choose a file…').click();
  expect(await page.getByRole('alert').innerText()).toMatch(/not a/i);
});

test('compares two snapshots, either way round', async () => {
  const sessions = () =>
    rowsOf(page, 'Growth of types')
      .filter({ hasText: /^\s*Session/ })
      .innerText();
  const { request } = ghcFixture('faults/growth-before');
  await answerDialogs(app, request.file);
  await button('Compare…').click();
  await button('Choose a file…').click();
  await rowsOf(page, 'Growth of retained memory')
    .filter({ hasText: /Session.*\+/ })
    .waitFor();
  await page.getByRole('radio', { name: 'Types' }).click();
  // 2,000 and then 7,000 of 24 bytes.
  await expect.poll(sessions).toMatch(/\+5,000\s+48 kB\s+168 kB\s+\+120 kB/);

  await button('Swap').click();
  await page.getByRole('radio', { name: 'Flame graph', checked: true }).waitFor();
  await page.getByRole('radio', { name: 'Types' }).click();
  await expect.poll(sessions).toMatch(/−5,000\s+168 kB\s+48 kB\s+−120 kB/);

  await button('Stop comparing').click();
  await page.getByRole('radio', { name: 'Retained' }).waitFor();
  expect(await button('Growth').count()).toBe(0);

  await button('Compare…').click();
  await page
    .getByRole('group', { name: 'Earlier snapshot' })
    .getByTitle(ghcFixture('faults/growth-after').folder)
    .click();
  await expect.poll(sessions).toContain('−5,000');
});

test('a finding’s keys lead to the entries, and a thread’s row has its request', async () => {
  const { request } = ghcFixture('collections');
  await openFile(app, SAMPLE);
  await showView(page, 'Overview');
  await finding('CachedReply')
    .getByRole('button', { name: /^Among the collection’s keys/ })
    .click();
  await section('Entries').getByRole('heading', { name: '12,000 entries' }).waitFor();
  await section('Entries').getByRole('button', { name: 'Largest first' }).click();
  await section('Entries').getByRole('button', { name: 'In order' }).waitFor();
  await rowsOf(page, 'Entries')
    .first()
    .getByRole('button', { name: /^CachedReply/ })
    .click();
  await expect.poll(title).toBe('CachedReply');

  await openFile(app, request.file);
  await finding('PUT /accounts/17').waitFor();
  await showView(page, 'Threads');
  await rowsOf(page, 'Threads').filter({ hasText: 'PUT /accounts/17, POST /accounts/42' }).waitFor();
});
