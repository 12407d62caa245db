// Names with spaces, accents and a leading dash, from the command to the window and out again.
import { copyFileSync, cpSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { attachedLog } from '../fixtures/ghc.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { markedSource, rowsOf, SAMPLE, share, showView, stillframe } from './window.ts';

const folder = join(process.env.STILLFRAME_HOME!, '-mes données #1');
const [CORE, EXE, SOURCE] = ['-mémoire 50%20 #2.zst', '-mon appli', '-é s'];
// Its accent is a character of its own, as macOS writes names.
const LOG = '--dure\u0301e=計 1';

const shown = (name: string) => page.getByRole('tabpanel').getByTitle(join(folder, name)).waitFor();

beforeAll(() => {
  mkdirSync(folder);
  process.env.STILLFRAME_HOME = join(folder, '-bibliothèque');
  copyFileSync(SAMPLE, join(folder, CORE));
  copyFileSync(join(dirname(SAMPLE), 'shop'), join(folder, EXE));
  cpSync(join(dirname(SAMPLE), 'src'), join(folder, SOURCE, 'src'), { recursive: true });
  copyFileSync(attachedLog('hT.eventlog'), join(folder, LOG));
});
useOneWindow(() => [join(folder, LOG)]);

test('as the argument that starts the window', async () => {
  await shown(LOG);
  await showView(page, 'Timeline');
  await page.getByRole('slider', { name: 'Time' }).waitFor();
});

test('handed to the running window, relative to the folder of the second command', async () => {
  await stillframe(['--exe', EXE, '--source', SOURCE, '--', CORE], { cwd: folder });
  await shown(CORE);
  await showView(page, 'Memory');
  await page.getByRole('radio', { name: 'Types' }).click();
  await rowsOf(page, 'Types')
    .filter({ hasText: /^\s*CachedReply/ })
    .click();
  await expect.poll(() => markedSource(page)).toContain('CachedReply 200 page');
});

test('as the target of an export, which then opens from a file manager’s address', async () => {
  const name = '-à envoyer #3.stillframe';
  await share({ app, page }, join(folder, name));
  expect(readdirSync(folder)).toContain(name);
  await stillframe([pathToFileURL(join(folder, name)).href]);
  await shown(name);
  await page.getByText('Deadlock', { exact: true }).filter({ visible: true }).first().waitFor();
});
