import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ghcFixture } from '../fixtures/ghc.ts';
import { recordingEditor } from '../main/app/recording-editor.ts';
import { walkToLeak } from './leak-walk.ts';
import { app, page, useOneWindow } from './one-window.ts';
import {
  answerDialogs,
  clickMenu,
  inspector,
  inspectorTitle,
  markedSource,
  openFile,
  rowsOf,
  SAMPLE,
  selectedRowOf,
  showView,
} from './window.ts';

useOneWindow();

const selectedRow = (table: string) => selectedRowOf(page, table);
const title = () => inspectorTitle(page);

test('leads from the welcome screen to the marked source of the leak', () => walkToLeak(page));

test('opens the editor where the mark starts', async () => {
  const editor = recordingEditor('code');
  await answerDialogs(app, editor.program);
  await clickMenu(app, 'Settings…');
  await page.getByRole('button', { name: 'Choose editor…' }).click();
  await page.getByText(editor.program).waitFor();
  await page.getByRole('button', { name: 'Done' }).click();
  await inspector(page).getByRole('button', { name: 'Open in editor' }).click();

  const path = join(dirname(SAMPLE), 'src', 'Cache.hs');
  const text = readFileSync(path, 'utf8');
  const before = text.slice(0, text.indexOf(await markedSource(page))).split('\n');
  await expect
    .poll(editor.received)
    .toEqual(['--goto', `${path}:${before.length}:${before.at(-1)!.length + 1}`]);
});

test('opens the retainer tree as far as a root', async () => {
  await inspector(page).getByRole('button', { name: 'All retainers' }).click();
  await expect
    .poll(async () => (await rowsOf(page, 'All retainers').allInnerTexts()).join(' '))
    .toMatch(/Bin.*TVar.*· root/s);
  await inspector(page).getByRole('button', { name: 'Shortest path' }).click();
});

test('keeps the flame graph, its table and the inspector in step', async () => {
  await page.getByRole('radio', { name: 'Retained' }).click();
  await selectedRow('Retained memory').waitFor();
  const graph = page.getByRole('img', { name: /Retained memory/ });
  const thirdRow = { position: { x: 5, y: 55 } };
  await graph.hover(thirdRow);
  const name = await page.getByRole('tooltip').locator('strong').innerText();
  await graph.dblclick(thirdRow);
  await expect.poll(() => selectedRow('Retained memory').innerText()).toContain(name);
  await expect.poll(title).toBe(name);
  const crumbs = page.getByRole('navigation', { name: 'Zoom' }).getByRole('button');
  await expect.poll(() => crumbs.count()).toBe(3);

  // Leaving the zoomed branch by keyboard zooms out again.
  const table = page.getByRole('treegrid', { name: 'Retained memory' });
  await table.press('ArrowLeft');
  await table.press('ArrowDown');
  await expect.poll(() => crumbs.count()).toBe(1);
  expect(await selectedRow('Retained memory').getAttribute('aria-rowindex')).toBe('4');
});

test.each([
  ['Top-down', /^Shared by several roots/],
  ['Bottom-up', /^bytes/],
])('finds a type in the %s graph', async (direction, firstRow) => {
  const search = page.getByRole('searchbox', { name: 'Find in the graph' });
  // The matches of the last graph stay on show until the new one has come.
  await search.fill('');
  await page.getByRole('combobox', { name: 'Direction' }).selectOption(direction);
  await expect.poll(() => rowsOf(page, 'Retained memory').first().innerText()).toMatch(firstRow);
  await search.fill('CachedReply');
  await page
    .getByRole('status')
    .filter({ hasText: /\d match/ })
    .waitFor();
  await search.press('Enter');
  await expect.poll(() => selectedRow('Retained memory').innerText()).toContain('CachedReply');
  await expect.poll(title).toBe('CachedReply');
});

test('groups threads, and filters them by state and label', async () => {
  await showView(page, 'Threads');
  const threads = rowsOf(page, 'Threads');
  await threads.filter({ hasText: /\d+ threads\s+worker/ }).waitFor();

  await page.getByRole('combobox', { name: 'State' }).selectOption('BlockedOnSTM');
  await expect.poll(() => threads.count()).toBe(1);
  await expect.poll(() => markedSource(page)).toContain('nextRequest queue');

  const filter = page.getByRole('searchbox', { name: 'Filter by label or id' });
  await filter.fill('worker-2');
  await expect.poll(title).toBe('Thread “worker-2”');
  await rowsOf(page, 'Stack').filter({ hasText: 'ATOMICALLY_FRAME' }).waitFor();
  await page.getByRole('radio', { name: 'Flame graph' }).click();
  await expect.poll(() => rowsOf(page, 'Merged stacks').first().innerText()).toMatch(/\s1\s*$/);

  await page.getByRole('radio', { name: 'Stacks' }).click();
  await filter.fill('no such label');
  await page.getByText('No thread matches the filter.').waitFor();
});

test('follows a link from the overview', async () => {
  await showView(page, 'Overview');
  const link = page
    .getByRole('region', { name: 'Biggest types' })
    .getByRole('listitem')
    .nth(1)
    .getByRole('button');
  const name = await link.first().innerText();
  await link.first().click();
  await expect.poll(() => selectedRow('Types').innerText()).toContain(name);
  await expect.poll(title).toBe(name);
});

test('resizes the inspector by dragging', async () => {
  const before = (await inspector(page).boundingBox())!;
  await page.mouse.move(before.x - 1, 300);
  await page.mouse.down();
  await page.mouse.move(before.x - 101, 300, { steps: 2 });
  await page.mouse.up();
  expect((await inspector(page).boundingBox())!.width).toBeCloseTo(before.width + 100, -1);
});

test('pages through a large group by keyboard, drawing only the rows in view', async () => {
  await openFile(app, ghcFixture('faults/stuck-threads').request.file);
  await page.getByRole('heading', { name: 'core', exact: true }).waitFor();
  // The table is read again as the analysis goes on.
  await page.getByRole('button', { name: /Overview\s*\d+ finding/ }).waitFor();
  await showView(page, 'Threads');
  const table = page.getByRole('treegrid', { name: 'Threads' });
  const lineCount = async () => Number(await table.getAttribute('aria-rowcount'));
  await rowsOf(page, 'Threads').filter({ hasText: '200 threads' }).click();
  const closed = await lineCount();

  const firstMember = Number(await selectedRow('Threads').getAttribute('aria-rowindex')) + 1;
  await table.press('ArrowRight');
  await expect.poll(lineCount).toBe(closed + 200);
  await table.press('End');
  await expect.poll(() => selectedRow('Threads').getAttribute('aria-rowindex')).toBe(`${closed + 200}`);

  // The second page of members is fetched once the cursor is in it.
  const line = firstMember + 150;
  for (let at = closed + 200; at > line; at--) await page.keyboard.press('ArrowUp');
  await expect.poll(() => selectedRow('Threads').getAttribute('aria-rowindex')).toBe(`${line}`);
  await expect.poll(() => selectedRow('Threads').innerText()).toContain('waiting');
  expect(await rowsOf(page, 'Threads').count()).toBeLessThan(50);
});
