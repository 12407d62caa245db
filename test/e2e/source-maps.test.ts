import { join } from 'node:path';
import { expect, test } from 'vitest';
import { zipOf } from '../fixtures/archives.ts';
import { scratch, unpacked } from '../fixtures/unpacked.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, inspector, openFile, showView } from './window.ts';

useOneWindow();

test('a profile in a zip gets its names and source once the folder of its build is added', async () => {
  const zip = zipOf([{ name: 'profile', bytes: unpacked('source-maps/webpack/cpuprofile') }]);
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  await openFile(app, scratch().write('report.zip', zip));
  await showView(page, 'Profile');
  await answerDialogs(app, join(import.meta.dirname, '../fixtures/source-maps/webpack'));
  await page.getByRole('button', { name: 'Source folders…' }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Add.* folder/ })
    .click();
  await page.keyboard.press('Escape');

  await page.getByRole('row').getByText('countStock').first().click();
  const lines = inspector(page).locator('.cm-line');
  await expect
    .poll(async () => (await lines.allTextContents()).join())
    .toContain('export function countStock');
  await inspector(page).getByText('from the source map').waitFor();
});
