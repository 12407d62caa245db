// The ways to open a file, what can go wrong, and what is remembered.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ghcFixture } from '../fixtures/ghc.ts';
import { app, page, restart, useOneWindow } from './one-window.ts';
import {
  answerDialogs,
  commandLine,
  dropFile,
  inspector,
  markedSource,
  rowsOf,
  SAMPLE,
  showView,
} from './window.ts';

const scratch = join(process.env.STILLFRAME_HOME!, 'files');
const loneCore = join(scratch, 'lone', 'lone.core.zst');
const sampleFolder = dirname(SAMPLE);

function copy(from: string, to: string) {
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
}

async function selectLeak() {
  await showView(page, 'Memory');
  await page.getByRole('radio', { name: 'Types' }).click();
  await rowsOf(page, 'Types')
    .filter({ hasText: /^\s*CachedReply/ })
    .click();
  await inspector(page).getByRole('heading', { name: 'Cache.hs' }).waitFor();
}

const tabs = () => page.getByRole('tab').allInnerTexts();

beforeAll(() => copy(SAMPLE, loneCore));
useOneWindow(() => [loneCore]);

test('offers to locate a missing executable, and refuses the wrong one', async () => {
  const alert = page.getByRole('alert');
  const missing = await alert.innerText();
  expect(missing).toContain('shop');

  await answerDialogs(app, ghcFixture('zoo').request.exe);
  await alert.getByRole('button', { name: 'Locate executable…' }).click();
  await expect.poll(() => alert.innerText()).not.toBe(missing);

  await answerDialogs(app, join(sampleFolder, 'shop'));
  await alert.getByRole('button', { name: 'Locate executable…' }).click();
  await page.getByRole('article', { name: 'Overview' }).waitFor();
});

test('offers to add a source folder, and asks when two files fit', async () => {
  const [first, second] = ['first', 'second'].map((name) =>
    join(scratch, 'projects', name, 'src', 'Cache.hs'),
  );
  for (const path of [first, second]) copy(join(sampleFolder, 'src', 'Cache.hs'), path);
  appendFileSync(first, '-- Another version.\n');
  await selectLeak();
  await answerDialogs(app, join(scratch, 'projects'));
  await inspector(page).getByRole('button', { name: 'Add source folder…' }).click();

  const candidates = inspector(page).getByRole('list', { name: 'Files that fit' }).getByRole('button');
  await expect.poll(() => candidates.allInnerTexts()).toEqual([first, second]);
  await candidates.last().click();
  await expect.poll(() => markedSource(page)).toContain('CachedReply 200 page');
  expect(await page.getByRole('button', { name: 'Open in editor' }).getAttribute('title')).toBe(second);
});

test('follows a path mapping', async () => {
  await page.getByRole('button', { name: 'Source folders…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Forget 1 chosen file' }).click();
  await dialog.getByRole('button', { name: /^Remove/ }).click();
  await answerDialogs(app, join(sampleFolder, 'src'));
  await dialog.getByRole('textbox').fill('src');
  await dialog.getByRole('button', { name: 'Map to folder…' }).click();
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect
    .poll(() => page.getByRole('button', { name: 'Open in editor' }).getAttribute('title'))
    .toBe(join(sampleFolder, 'src', 'Cache.hs'));
});

test('gives one message for a dropped file that is not a dump, and keeps its name as text', async () => {
  const file = join(scratch, '<b>notes.txt');
  writeFileSync(file, 'Buy milk.\n'.repeat(100));
  await dropFile(page, file);
  expect(await page.getByRole('alert').innerText()).toMatch(/not a/i);
  expect(await page.getByRole('button', { name: /Locate/ }).count()).toBe(0);
  expect(await tabs()).toEqual(['lone.core.zst', '<b>notes.txt']);
});

test('a second start opens a tab in the first window', async () => {
  // A dialog left open in one tab must not block the new one.
  await page.getByRole('tab', { name: 'lone.core.zst' }).click();
  await page.getByRole('button', { name: 'Source folders…' }).click();
  const { executablePath, args } = commandLine({ args: [SAMPLE] });
  expect(await once(spawn(executablePath, args, { stdio: 'ignore' }), 'exit')).toEqual([0, null]);
  await expect.poll(tabs).toEqual(['lone.core.zst', '<b>notes.txt', 'shop.core.zst']);
  await showView(page, 'Threads');

  await page.getByRole('tab', { name: 'lone.core.zst' }).click();
  await page.getByRole('radio', { name: 'Types', checked: true }).waitFor();
});

test('remembers the traces that opened, with their executable and source', async () => {
  await restart();
  const recents = page.getByRole('list', { name: 'Recent traces' }).getByRole('listitem');
  await expect
    .poll(() => recents.allInnerTexts())
    .toEqual([expect.stringContaining('shop.core.zst'), expect.stringContaining('lone.core.zst')]);

  await page.getByRole('button', { name: 'Forget shop.core.zst' }).click();
  await expect.poll(() => recents.count()).toBe(1);
  await recents.getByRole('button').first().click();
  await selectLeak();
  await expect.poll(() => markedSource(page)).toContain('CachedReply 200 page');
});
