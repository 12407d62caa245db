// Searching by value, and reading, copying and saving what is found.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../fixtures/unpacked.ts';
import { v8Snapshots } from '../fixtures/v8.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, inspector, openFile, rowsOf } from './window.ts';

useOneWindow();

test('a search leads to the holder, and to the whole value', async () => {
  await openFile(app, v8Snapshots('texts').first);
  await page.getByRole('combobox', { name: 'Search the trace' }).fill('PIECE 4998, PIECE');
  await page.getByText('1 value found.').waitFor();
  await page.keyboard.press('Enter');
  await rowsOf(page, 'Shortest path to a root').filter({ hasText: 'grown' }).waitFor();

  await inspector(page).getByRole('button', { name: 'Read whole' }).click();
  const dialog = page.getByRole('dialog', { name: 'Value' });
  await dialog.getByRole('button', { name: 'Next' }).click();
  await expect.poll(() => dialog.getByRole('textbox').inputValue()).toMatch(/PIECE 4999, $/);

  const file = join(scratch().folder, 'grown.txt');
  await answerDialogs(app, file);
  await dialog.getByRole('button', { name: 'Save…' }).click();
  await dialog.getByText(/^Saved/).waitFor();
  expect(readFileSync(file, 'utf8')).toMatch(/^FIRST PIECE OF MANY, .*PIECE 4999, $/);
  await dialog.getByRole('button', { name: 'Copy' }).click();
  await dialog.getByText('Copied.').waitFor();
  expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toBe(readFileSync(file, 'utf8'));
});
