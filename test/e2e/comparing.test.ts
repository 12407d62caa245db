// A comparison's findings, and changing its baseline.
import { expect, test } from 'vitest';
import { hprofFixture } from '../fixtures/hprof.ts';
import { v8Snapshots } from '../fixtures/v8.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, inspectorTitle, openFile, rowsOf } from './window.ts';

useOneWindow();

const { first, second } = v8Snapshots('shop');

async function compareWith(file: string) {
  await answerDialogs(app, file);
  await page.getByRole('button', { name: 'Compare…' }).click();
  await page.getByRole('button', { name: 'Choose a file…' }).click();
}

test('says what grew, and leads to it', async () => {
  await openFile(app, second);
  await compareWith(first);
  const finding = page.getByRole('list', { name: 'What stands out' }).getByRole('listitem').first();
  expect(await finding.innerText()).toMatch(/The field \w+ of Registry holds .* 2,500 more of Session/);
  await finding.getByRole('button', { name: /shop\.cjs:\d/ }).click();
  await expect.poll(() => inspectorTitle(page)).toMatch(/Session/);
});

test('leaves New objects for a baseline that has none to match', async () => {
  await page.getByRole('radio', { name: 'New objects' }).click();
  await compareWith(v8Snapshots('copies').first);
  await rowsOf(page, 'Growth of retained memory').first().waitFor();
  expect(await page.getByRole('radio', { name: 'New objects' }).count()).toBe(0);
});

test('refuses a baseline of another runtime', async () => {
  await compareWith(hprofFixture('shop').file);
  expect(await page.getByRole('alert').innerText()).toMatch(/different runtimes/);
});
