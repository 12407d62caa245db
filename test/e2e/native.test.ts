// Crashes, native stacks and modules.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { nativeFixture } from '../fixtures/native.ts';
import { coreFixture } from '../fixtures/unpacked.ts';
import { app, page, restart, useOneWindow } from './one-window.ts';
import {
  answerDialogs,
  commandLine,
  inspector,
  openFile,
  PROJECT,
  rowsOf,
  selectedRowOf,
  showView,
  writeNote,
} from './window.ts';

useOneWindow();

test('shows a crash with its source, and gdb’s frames with how each was found', async () => {
  const { request, frames } = nativeFixture('eh-recursion');
  copyFileSync(
    join(PROJECT, 'test', 'fixtures', 'native', 'crash.c'),
    join(dirname(request.file), 'crash.c'),
  );
  await openFile(app, request.file);
  const crash = page.getByRole('region', { name: 'Crash' });
  expect(await crash.innerText()).toMatch(/SIGSEGV.*0x10\b.*peek crash\.c:20/s);
  const line = inspector(page).locator('.marked-line');
  expect(await line.innerText()).toContain('return *at + 1');
  expect(await line.locator('span').allInnerTexts()).toContain('static');
  await page.getByRole('region', { name: 'Where the memory is' }).waitFor();
  const captions = await page.getByRole('article').getByRole('heading', { level: 2 }).allTextContents();
  expect(captions.slice(0, 2)).toEqual(['Findings', 'Where the memory is']);
  // The program never calls malloc.
  await showView(page, 'Memory');
  await page.getByText('No live blocks of glibc’s malloc').filter({ visible: true }).waitFor();

  await showView(page, 'Threads');
  expect(await selectedRowOf(page, 'Threads').innerText()).toContain('crashed');
  const stack = rowsOf(page, 'Stack');
  await expect.poll(() => stack.first().innerText()).toMatch(/peek · inlined/);
  expect(await stack.nth(2).innerText()).toMatch(new RegExp(`use.*${frames[2][0]}.*unwind tables`, 's'));
  await page.getByText('The stack is whole').waitFor();

  await page.getByRole('grid', { name: 'Stack' }).press('End');
  await expect.poll(() => selectedRowOf(page, 'Stack').innerText()).toContain('_start');
  // The mutual recursion is folded.
  expect(Number(await selectedRowOf(page, 'Stack').getAttribute('aria-rowindex'))).toBeLessThan(20);
});

test('locates a missing module, and keeps the tab, its view and its notes', async () => {
  const { request } = nativeFixture('eh-fault');
  const moved = join(dirname(request.exe), 'elsewhere', 'deeper', 'program');
  mkdirSync(dirname(moved), { recursive: true });
  renameSync(request.exe, moved);
  await openFile(app, request.file);
  await page.getByRole('tabpanel').getByTitle(request.file).waitFor();
  await showView(page, 'Modules');
  // An empty sysroot hides the folder where the fixture was made.
  await answerDialogs(app, request.sysroot);
  await page.getByRole('button', { name: 'Set sysroot…' }).click();
  const executable = () => selectedRowOf(page, 'Loaded modules').innerText();
  await expect.poll(executable).toMatch(/executable.*missing/s);
  await showView(page, 'Threads');
  await page.getByText('This stack is not whole').waitFor();
  await rowsOf(page, 'Stack').first().click();
  await page.keyboard.press('n');
  await writeNote(page, 'Noted without symbols');

  await showView(page, 'Modules');
  await answerDialogs(app, moved);
  await inspector(page).getByRole('button', { name: 'Locate…' }).click();
  await expect.poll(executable).toMatch(/found.*symbols, lines, unwind tables/s);
  expect(await page.getByRole('tab').count()).toBe(2);
  await showView(page, 'Notes');
  const note = page.getByRole('main').getByRole('article').filter({ hasText: 'Noted without symbols' });
  await note.getByText(/crash\.c:\d+/).waitFor();
  await showView(page, 'Threads');
  await rowsOf(page, 'Stack').getByRole('img', { name: '1 note' }).first().waitFor();
});

test('what was located is shown and can be cleared, and an executable that moves beside its core is found', async () => {
  const { request } = nativeFixture('eh-fault');
  const moved = join(dirname(request.exe), 'elsewhere', 'deeper', 'program');
  mkdirSync(dirname(moved), { recursive: true });
  renameSync(request.exe, moved);
  const empty = join(dirname(request.exe), 'empty');
  mkdirSync(empty);
  const located = () => page.getByRole('list', { name: 'Located for this file' }).getByRole('listitem');
  const paths = () => located().locator('code').allInnerTexts();
  const executable = () => selectedRowOf(page, 'Loaded modules').innerText();
  const openModules = async () => {
    await openFile(app, request.file);
    await page.getByRole('tabpanel').getByTitle(request.file).waitFor();
    await showView(page, 'Modules');
  };
  await openModules();
  await answerDialogs(app, empty);
  await page.getByRole('button', { name: 'Set sysroot…' }).click();
  await expect.poll(paths).toEqual([empty]);
  await page.getByRole('button', { name: 'Add debug folder…' }).click();
  await expect.poll(paths).toEqual([empty, empty]);
  await expect.poll(executable).toMatch(/executable.*missing/s);
  await answerDialogs(app, moved);
  await inspector(page).getByRole('button', { name: 'Locate…' }).click();
  await expect.poll(executable).toMatch(/found/);
  expect(await paths()).toEqual([moved, empty, empty]);

  await restart();
  renameSync(moved, request.exe);
  await openModules();
  await expect.poll(executable).toMatch(/found/);
  await page.getByRole('button', { name: `Clear sysroot ${empty}` }).click();
  await expect.poll(() => located().allInnerTexts()).toEqual([expect.stringContaining('Debug folder')]);
  await page.getByRole('button', { name: /^Clear debug folder/ }).click();
  await expect.poll(paths).toEqual([]);
  await page.getByRole('progressbar').waitFor({ state: 'detached' });

  await restart();
  await openModules();
  await expect.poll(executable).toMatch(/found/);
  expect(await paths()).toEqual([]);
});

test('a dump that cannot be opened with what was located offers to clear that', async () => {
  const { request, write } = nativeFixture('eh-fault');
  const wrong = write('wrong', Buffer.from('no program'));
  const { executablePath, args } = commandLine({ args: ['--exe', wrong, request.file] });
  await once(spawn(executablePath, args, { stdio: 'ignore' }), 'exit');
  await page.getByRole('alert').waitFor();
  await page.getByRole('button', { name: `Clear executable ${wrong}` }).click();
  await page.getByRole('region', { name: 'Crash' }).waitFor();
});

test('shows a frame’s variables, opens them, and finds a global and its memory', async () => {
  await openFile(app, coreFixture('variables/ledger').request.file);
  await showView(page, 'Threads');
  await rowsOf(page, 'Stack').filter({ hasText: 'charge' }).click();
  const variables = rowsOf(page, 'Variables');
  await variables.filter({ hasText: /memo\s*"Ledger"/ }).waitFor();
  await variables.filter({ hasText: 'account' }).click();
  await page.keyboard.press('ArrowRight');
  await variables.filter({ hasText: /balance\s*250/ }).waitFor();
  await page.getByRole('searchbox', { name: 'Variable or address' }).fill('grid[1]');
  await page.keyboard.press('Enter');
  await rowsOf(page, 'Value').filter({ hasText: '[4, 5, 6]' }).click();
  await page.keyboard.press('Enter');
  await expect
    .poll(() => page.getByRole('group', { name: 'Memory' }).innerText())
    .toContain('04 00 00 00 05 00 00 00');
  expect(await page.getByRole('region', { name: 'Instructions' }).innerText()).toMatch(
    /→\s*0x\w+\s*call .* <post>/,
  );
});
