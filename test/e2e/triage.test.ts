// A folder of dumps.
import { linkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nativeBytes, nativeFixture } from '../fixtures/native.ts';
import { scratchFolder } from '../main/cli/run.ts';
import { violations } from './accessibility.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, clickMenu, dropFile, utilityProcesses } from './window.ts';

useOneWindow();

function folderOfCores() {
  const folder = scratchFolder();
  for (const way of ['null', 'fault', 'recursion'])
    writeFileSync(join(folder, `${way}.core`), nativeBytes(`eh-${way}.core`));
  writeFileSync(join(folder, '<b>cut'), nativeBytes('eh-fault.core').subarray(0, 100));
  return folder;
}

test('groups a dropped folder, takes the executable for all of it, and opens a core', async () => {
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  await dropFile(page, folderOfCores());
  await answerDialogs(app, nativeFixture('eh-fault').request.exe);
  await page.getByRole('button', { name: 'Locate executable…' }).click();
  const largest = page.getByRole('article', { name: /peek at crash\.c:20/ });
  await largest.getByText('2 dumps of eh').waitFor();
  await page.getByText('3 dumps in 2 groups. 1 file could not be read.').waitFor();
  expect(await page.getByRole('region', { name: 'Not read' }).innerText()).toContain('<b>cut');
  await largest.getByText('All 2 files').click();
  expect(await violations(page)).toEqual([]);

  await largest.getByRole('button', { name: 'recursion.core' }).click();
  await expect
    .poll(() => page.getByRole('region', { name: 'Crash' }).innerText())
    .toContain('peek crash.c:20');
  expect(await page.getByRole('tab').allInnerTexts()).toEqual([expect.any(String), 'recursion.core']);
});

test('Cancel ends the process that reads a folder', async () => {
  const folder = folderOfCores();
  // Enough that it cannot finish first.
  for (let copy = 0; copy < 20_000; copy++)
    linkSync(join(folder, 'recursion.core'), join(folder, `${copy}.core`));
  await answerDialogs(app, folder);
  await clickMenu(app, 'Triage a Folder of Dumps…');
  await page.getByRole('progressbar', { name: 'Reading dumps' }).waitFor();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Start again' }).waitFor();
  await expect.poll(() => utilityProcesses(app, 'Stillframe ingest')).toEqual([]);
});
