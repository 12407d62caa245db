import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { inspector, markedSource, rowsOf, showView } from './window.ts';

/** From the welcome screen to the expression in the sample's Cache.hs that builds the leaked values. */
export async function walkToLeak(page: Page) {
  await page.getByRole('button', { name: 'Open the sample' }).click();
  await showView(page, 'Memory');
  await page.getByRole('radio', { name: 'Types' }).click();
  await rowsOf(page, 'Types')
    .filter({ hasText: /^\s*CachedReply/ })
    .click();

  await inspector(page).getByRole('heading', { name: 'CachedReply' }).waitFor();
  await expect
    .poll(async () => (await rowsOf(page, 'Shortest path to a root').allInnerTexts()).join(' '))
    .toMatch(/CachedReply.*Bin.*TVar.*Thread/s);
  await inspector(page).getByRole('heading', { name: 'Cache.hs' }).waitFor();
  await expect.poll(() => markedSource(page)).toContain('CachedReply 200 page');
}
