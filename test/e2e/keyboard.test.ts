// Commands, copying and what is remembered.
import { copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { nativeFixture } from '../fixtures/native.ts';
import { scratchFolder } from '../main/cli/run.ts';
import { app, page, restart, useOneWindow } from './one-window.ts';
import { answerDialogs, clickMenu, inspector, markedSource, rowsOf, selectedRowOf } from './window.ts';

useOneWindow();

const clipboard = () => app.evaluate((electron) => electron.clipboard.readText());
const focused = () => page.evaluate('document.activeElement.ariaLabel');
const isEnabled = (id: string) =>
  app.evaluate(({ Menu }, wanted) => Menu.getApplicationMenu()!.getMenuItemById(wanted)!.enabled, id);

async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Native menus cannot be driven, so this stands in for the user choosing from the next ones. */
async function answerMenus(label: string) {
  await app.evaluate(({ Menu }, wanted) => {
    Menu.prototype.popup = function (this: Electron.Menu) {
      this.items.find((item) => item.label === wanted)!.click();
    };
  }, label);
}

async function writeNote(text: string) {
  await page.getByRole('textbox', { name: 'Note' }).waitFor();
  await page.keyboard.type(text);
  await press('Escape');
  return inspector(page).getByRole('article').filter({ hasText: text }).innerText();
}

test('goes from the welcome screen to a note on a source line by keys alone', async () => {
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  expect(await isEnabled('memory')).toBe(false);
  await press('Control+Shift+P');
  await page.keyboard.type('sample');
  await press('Enter');
  await page.getByRole('button', { name: 'Share…', disabled: false }).waitFor();
  await expect.poll(() => isEnabled('share')).toBe(true);
  expect([await isEnabled('memory'), await isEnabled('profile')]).toEqual([true, false]);

  await press('Control+5');
  await expect.poll(focused).toBe('Retained memory');
  await expect.poll(() => markedSource(page)).toContain('CachedReply 200 page');
  await press('F6');
  expect(await focused()).toBe('Shortest path to a root');
  await press('Tab', 'Tab', 'Tab', 'ArrowUp', 'Enter');
  expect(await writeNote('Never pruned')).toContain('Cache.hs:30');
});

test('copies a row, a path and a stack, and puts a note on a box', async () => {
  await selectedRowOf(page, 'Retained memory').click();
  await press('Control+c');
  await expect.poll(clipboard).toMatch(/^CachedReply\tCache\.hs:31\t12,000\t/);

  await answerMenus('Copy Path');
  await rowsOf(page, 'Shortest path to a root').first().click({ button: 'right' });
  await expect.poll(clipboard).toMatch(/^\S*CachedReply +src\/Cache\.hs:31\n.*Bin × \d+.*\nTVar \(value\)/);

  await answerMenus('Add Note');
  await page
    .getByRole('img', { name: /as a flame graph/ })
    .click({ button: 'right', position: { x: 40, y: 55 } });
  expect(await writeNote('The cache')).toContain('TVar');

  await clickMenu(app, 'Threads');
  await rowsOf(page, 'Threads').filter({ hasText: 'worker' }).first().click();
  await rowsOf(page, 'Stack').filter({ hasText: 'atomically' }).first().click();
  await answerMenus('Copy Stack');
  await press('Shift+F10');
  await expect.poll(clipboard).toMatch(/^.*atomically.*\n.*worker.*Server\.hs:35\n/);
});

test('opens a capture’s folder, and finds its executable in a symbol folder', async () => {
  const { request } = nativeFixture('eh-recursion');
  const folder = join(scratchFolder(), 'capture');
  mkdirSync(folder);
  copyFileSync(request.file, join(folder, 'core.4242'));
  await answerDialogs(app, folder);
  await clickMenu(app, 'Open Capture Folder…');
  await page.getByRole('button', { name: 'Locate executable…' }).waitFor();
  expect(await page.title()).toContain('core.4242');

  await answerDialogs(app, dirname(request.exe));
  await press('Control+,');
  await page.getByRole('button', { name: 'Add symbol folder…' }).click();
  await page.getByRole('button', { name: 'Done' }).click();
  await expect
    .poll(() => page.getByRole('region', { name: 'Crash' }).innerText())
    .toContain('peek crash.c:20');
});

test('remembers the window, its panes and the settings, and clears the library', async () => {
  const divider = () => page.getByRole('separator', { name: 'Inspector width' });
  await divider().press('ArrowLeft');
  const width = await divider().getAttribute('aria-valuenow');
  expect(width).not.toBe('66');
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1010, 640));
  await press('Control+,');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await page.getByRole('spinbutton', { name: 'Keep at most' }).fill('3');
  await page.getByRole('button', { name: 'Done' }).click();
  await page.waitForFunction(`JSON.stringify(localStorage).includes('[${width},')`);
  await restart();

  expect(
    await app.evaluate(({ BrowserWindow, nativeTheme }) => [
      BrowserWindow.getAllWindows()[0].getSize(),
      nativeTheme.themeSource,
    ]),
  ).toEqual([[1010, 640], 'dark']);
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  // A window that has only just opened can miss a key.
  await expect.poll(() => press('Control+,').then(() => page.getByRole('dialog').isVisible())).toBe(true);
  expect(await page.getByRole('spinbutton', { name: 'Keep at most' }).inputValue()).toBe('3');
  expect(await page.getByRole('status').innerText()).toContain('for 2 traces');
  await page.getByRole('button', { name: 'Clear library' }).click();
  await page.getByText('0 B for 0 traces').waitFor();
  await press('Escape');
  await page.getByRole('button', { name: 'Open the sample' }).click();
  expect(await divider().getAttribute('aria-valuenow')).toBe(width);
  await page.getByRole('button', { name: 'Notes 2' }).waitFor();
});
