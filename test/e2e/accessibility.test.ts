// Every view and dialog, in a 1280×720 window on a dense screen.
import { basename, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { violations } from './accessibility.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { answerDialogs, openFile, PROJECT, SAMPLE, showView } from './window.ts';

const fixture = (path: string) => join(PROJECT, 'test', 'fixtures', path);

useOneWindow(() => ['--force-device-scale-factor=2']);
beforeAll(async () => {
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1280, 720));
});

/** Toolbars that need more room than they have, and canvases with fewer pixels than the screen. */
function misfits() {
  return page.evaluate(`[
    ...[...document.querySelectorAll('body, .toolbar')].filter((bar) => bar.scrollWidth > bar.clientWidth + 1),
    ...[...document.querySelectorAll('canvas')].filter((canvas) => canvas.width < 2 * canvas.clientWidth - 2),
  ].map((element) => element.outerHTML.slice(0, 200))`);
}

async function check(what: string) {
  // The inspector has no heading while it loads, and a view makes its first selection once its rows have come.
  await expect.poll(() => page.locator('aside[aria-label=Inspector]:visible:not(:has(h2))').count()).toBe(0);
  await expect.poll(() => violations(page), { message: what, timeout: 20_000 }).toEqual([]);
  expect.soft(await misfits(), what).toEqual([]);
}

async function open(file: string) {
  await openFile(app, file);
  await page.getByRole('tab', { name: basename(file), selected: true }).waitFor();
  await page.getByRole('button', { name: 'Share…', disabled: false }).waitFor();
}

async function checkView(view: string, ...modes: string[]) {
  await showView(page, view);
  await check(view);
  for (const name of modes) {
    await page.getByRole('radio', { name, exact: true }).click();
    await check(`${view} › ${name}`);
  }
}

test('the welcome screen', async () => {
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  await check('Welcome');
});

describe('a dump', () => {
  beforeAll(() => open(SAMPLE));

  test.each([['Overview'], ['Threads', 'Flame graph'], ['Memory', 'Types'], ['Modules'], ['Notes'], ['SQL']])(
    '%s',
    checkView,
  );

  test.each(['Control+s', 'Control+,', 'Control+Shift+P', 'F1'])('the dialog of %s', async (keys) => {
    await page.keyboard.press(keys);
    await page.getByRole('dialog').waitFor();
    await check(keys);
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  });

  test('Growth', async () => {
    await answerDialogs(app, SAMPLE);
    await page.keyboard.press('Control+d');
    await page.getByRole('button', { name: 'Choose a file…' }).click();
    await page.getByRole('radiogroup', { name: 'Growth view' }).waitFor();
    await check('Growth');
  });
});

test.each([
  ['Timeline', 'Events', 'eventlog/info-tables.eventlog.zst'],
  ['Profile', 'Functions', 'profiles/work.cpuprofile.zst'],
])('%s', async (view, mode, file) => {
  await open(fixture(file));
  await checkView(view, mode);
});
