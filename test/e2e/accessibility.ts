import axe from 'axe-core';
import type { Page } from 'playwright-core';

/** A tab's panel holds its landmarks, and so cannot be inside one. */
const RULES = { region: { enabled: false } };

/** What axe finds wrong with the page as it stands, a line for each element. Dark differs only in its colours. */
export async function violations(page: Page): Promise<string[]> {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]:not([hidden] *)'));
  const found: string[] = [];
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const options = {
      preload: false,
      resultTypes: ['violations'],
      rules: RULES,
      ...(colorScheme === 'dark' && { runOnly: ['color-contrast'] }),
    };
    const results: axe.Result[] = await page.evaluate(
      `axe.run(${JSON.stringify(options)}).then((all) => all.violations)`,
    );
    for (const { id, nodes } of results)
      for (const { html, any } of nodes)
        found.push(`${colorScheme} ${id}: ${html.slice(0, 140)} ${any.at(0)?.message ?? ''}`);
  }
  return found;
}
