import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { launch, openFile, rowsOf, showView } from '../e2e/window.ts';
import { timed } from './harness.ts';

const TIMEOUT_MS = 600_000;
const POLL_MS = 50;

/** Playwright's own waits back off to half a second, which is too coarse to time with. */
export async function appears(element: Locator) {
  const deadline = performance.now() + TIMEOUT_MS;
  while ((await element.count()) === 0) {
    assert.ok(performance.now() < deadline, `${element} never appeared`);
    await sleep(POLL_MS);
  }
}

export async function retainedSizesShown(page: Page) {
  await appears(page.getByRole('navigation', { name: 'Views' }));
  await showView(page, 'Memory');
  await appears(rowsOf(page, 'Retained memory'));
}

/** Times a running window from being given a file until `shown` resolves, then has `check` look at it. */
export async function openInWindow(
  file: string,
  shown: (page: Page) => Promise<void>,
  check: (page: Page) => Promise<void>,
) {
  const { app, page } = await launch();
  try {
    await page.getByRole('button', { name: 'Open the sample' }).waitFor();
    const result = await timed(app.process().pid!, () => openFile(app, file).then(() => shown(page)));
    await check(page);
    return result;
  } finally {
    await app.close();
  }
}
