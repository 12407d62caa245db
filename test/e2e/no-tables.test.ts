// Frames that are found without tables, and those that runtimes keep for themselves.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { coreFixture, maze } from '../fixtures/unpacked.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { inspector, openFile, rowsOf, showView } from './window.ts';

useOneWindow();

async function showStack(file: string) {
  await openFile(app, file);
  await page.getByRole('tabpanel').getByTitle(file).waitFor();
  await showView(page, 'Threads');
  return rowsOf(page, 'Stack');
}

test('marks a frame that is a guess, and its stack as not whole', async () => {
  const { core, truth, write } = maze('gcc-O2');
  const { address, start } = truth.frames[5];
  core.writeBigUInt64LE(
    BigInt(start) + 1n,
    core.lastIndexOf(Buffer.from(BigUint64Array.of(BigInt(address)).buffer)),
  );
  const stack = await showStack(write('core', core));
  await expect.poll(() => stack.nth(1).innerText()).toContain('machine code');
  expect(await stack.nth(5).innerText()).toContain('guess');
  await page.getByText('This stack is not whole').waitFor();
});

test('shows an interpreted frame with its source', async () => {
  const { request, write } = coreFixture('shadow/art-14');
  mkdirSync(join(dirname(request.file), 'com/example/shop'), { recursive: true });
  write('com/example/shop/Till.java', Array.from({ length: 60 }, (_, at) => `step(${at + 1});`).join('\n'));
  const stack = await showStack(request.file);
  await stack.filter({ hasText: 'Till.run' }).click();
  await expect.poll(() => inspector(page).locator('.marked-line').innerText()).toContain('step(51)');
});

test('shows the roots of a shadow-stack frame', async () => {
  const stack = await showStack(coreFixture('shadow/roots').request.file);
  await stack.first().click();
  await inspector(page)
    .getByText(/root 0: .* → -33/)
    .waitFor();
});
