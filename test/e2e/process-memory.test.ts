// Where a core's memory is, and the objects outside its heap.
import { expect, test } from 'vitest';
import { ghcFixture } from '../fixtures/ghc.ts';
import { mallocFixture } from '../fixtures/malloc.ts';
import { violations } from './accessibility.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, inspector, openFile, rowsOf, showView } from './window.ts';

useOneWindow();

const bar = () => page.getByRole('region', { name: 'Where the memory is' });
const part = (name: string) => bar().getByRole('button', { name: new RegExp(`^${name}`) });
const currentView = () =>
  page.getByRole('navigation', { name: 'Views' }).locator('[aria-current]').innerText();

async function open(file: string) {
  await openFile(app, file);
  await page.getByRole('tabpanel').getByTitle(file).waitFor();
  await page.getByRole('button', { name: 'Share…', disabled: false }).waitFor();
}

test('each part opens what is behind it or explains itself, from the keyboard', async () => {
  await open(mallocFixture('buffers').request.file);
  await part('Show \\d+ small parts').press('Enter');
  await part('Nursery').press('Enter');
  await bar().getByText('+RTS -A').waitFor();
  expect(await violations(page)).toEqual([]);

  await part('In use from malloc').press('Enter');
  await page.getByRole('radio', { name: 'From malloc', checked: true }).waitFor();
  // The program keeps 100 images of 30,000 bytes.
  await expect
    .poll(() => rowsOf(page, 'Types').first().innerText())
    .toMatch(/block of 16–32 KiB.*3\.[01] MB/s);
  expect(await violations(page)).toEqual([]);

  for (const [name, view] of [
    ['Native stacks', 'Threads'],
    ['Static data', 'Modules'],
    ['Live Haskell', 'Memory'],
  ]) {
    await showView(page, 'Overview');
    await part(name).press('Enter');
    expect(await currentView()).toContain(view);
  }
  await rowsOf(page, 'Retained memory').first().waitFor();
  const shares = await page
    .locator('.share')
    .evaluateAll((all) => all.map((share) => parseInt(share.title) || 0));
  expect(Math.max(...shares)).toBeLessThanOrEqual(100);
});

test('a link to a type leads back to its area', async () => {
  await showView(page, 'Overview');
  await part('Dead space in pinned blocks').click();
  await page.getByRole('radio', { name: 'Pinned dead space', checked: true }).waitFor();
  await showView(page, 'Overview');
  await page.getByRole('region', { name: 'Biggest types' }).getByRole('button').first().click();
  await page.getByRole('radio', { name: 'Live heap', checked: true }).waitFor();
});

test('a C program’s lost blocks are not said to be alive', async () => {
  const { request, expected } = mallocFixture('pools');
  await open(request.file);
  await part('Unreachable blocks').click();
  await page.getByText(`in ${expected.lostBlocks} unreachable blocks`).filter({ visible: true }).waitFor();
  await rowsOf(page, 'Types').first().click();
  await inspector(page).getByRole('region', { name: 'Not alive' }).waitFor();
  expect(await page.getByRole('radio', { name: 'Allocation sites' }).count()).toBe(0);
});

test('a damaged heap is marked as grave', async () => {
  await open(mallocFixture('pools-overflow').request.file);
  await page.locator('.badge.grave', { hasText: 'Corruption' }).waitFor();
});

test('a comparison says which part grew', async () => {
  await open(ghcFixture('faults/growth-after').request.file);
  await answerDialogs(app, ghcFixture('faults/growth-before').request.file);
  await page.getByRole('button', { name: 'Compare…' }).click();
  await page.getByRole('button', { name: 'Choose a file…' }).click();
  // By GHC's own count, the live bytes went from 223,312 to 666,384, with a block or so of pinned dead space.
  expect(await page.getByRole('region', { name: 'Which part grew' }).innerText()).toMatch(
    /Live Haskell objects\s+\+4[34]\d kB/,
  );
});
