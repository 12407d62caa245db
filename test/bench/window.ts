// Times the real window. What is shorter than Playwright's own delays is timed inside the page.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { formatCount } from '../../shared/text/format.ts';
import { launch, openFile, rowsOf } from '../e2e/window.ts';
import { timed } from './harness.ts';

const TIMEOUT_MS = Number(process.env.BENCH_PATIENCE ?? 600) * 1000;
const POLL_MS = 50;
const FRAMES_PER_GESTURE = 80;

/** Playwright's own waits back off to half a second, which is too coarse to time with. */
export async function appears(element: Locator) {
  const deadline = performance.now() + TIMEOUT_MS;
  while ((await element.count()) === 0) {
    assert.ok(performance.now() < deadline, `${element} never appeared`);
    await sleep(POLL_MS);
  }
}

export const viewButton = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Views' }).getByRole('button', { name });

export const radio = (page: Page, name: string) => page.getByRole('radio', { name, exact: true });

/** Goes to a view as soon as there is one, and waits for a row of its table that has some text. */
export const tableShown =
  (view: string, table: string, hasText: string | RegExp = /\S/) =>
  async (page: Page) => {
    await appears(viewButton(page, view));
    await viewButton(page, view).dispatchEvent('click');
    await appears(rowsOf(page, table).filter({ hasText }));
  };

export const retainedSizesShown = tableShown('Memory', 'Retained memory');

export async function checkCountShown(page: Page, type: string, count: number) {
  await radio(page, 'Types').click();
  const row = rowsOf(page, 'Types').filter({ hasText: new RegExp(String.raw`^\s*(\w+\.)?${type}\b`) });
  assert.match(await row.first().innerText(), new RegExp(`\\s${formatCount(count)}\\s`));
}

/** Times a running window from being given a file until `shown` resolves. `use` may then check or time more. */
export async function openInWindow<Found = null>(
  file: string,
  shown: (page: Page) => Promise<void>,
  use?: (page: Page, pid: number) => Promise<Found>,
) {
  const { app, page } = await launch();
  try {
    await page.getByRole('button', { name: 'Open the sample' }).waitFor();
    const cost = await timed(app.process().pid!, () => openFile(app, file).then(() => shown(page)));
    return { ...cost, found: (await use?.(page, app.process().pid!)) ?? null };
  } finally {
    await app.close();
  }
}

/** From a click or a key until the page is busy with nothing; and until then or until it offers Cancel. */
export function responseSeconds(control: Locator, key?: KeyboardEventInit) {
  return control.evaluate(async (element: HTMLElement, key) => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const isBusy = () =>
      [...document.querySelectorAll('[aria-busy=true]')].some((busy) => busy.checkVisibility());
    let offeredMs = Infinity;
    const settled = async () => {
      offeredMs = Infinity;
      do {
        await nextFrame();
        if (document.querySelector('[aria-label="Cancel the query"]'))
          offeredMs = Math.min(offeredMs, performance.now());
      } while (isBusy());
    };
    await new Promise((resolve) => setTimeout(resolve, 300));
    await settled();
    const startedMs = performance.now();
    if (key) element.dispatchEvent(new KeyboardEvent('keydown', { ...key, bubbles: true, cancelable: true }));
    else element.click();
    await settled();
    const endedMs = performance.now();
    return {
      settled: (endedMs - startedMs) / 1000,
      answered: (Math.min(offeredMs, endedMs) - startedMs) / 1000,
    };
  }, key);
}

/** Zooms in, pans and zooms out, with a turn of the wheel on every frame. Gives the mean time between frames. */
export async function frameSeconds(chart: Locator): Promise<number> {
  await chart.locator('canvas').first().waitFor();
  await chart.page().locator('[aria-busy=true]:visible').first().waitFor({ state: 'detached' });
  const { ms, pictures } = await chart.evaluate(async (element, frames) => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const { left, width } = element.getBoundingClientRect();
    const pictures: string[] = [];
    let ms = 0;
    for (const turn of [{ ctrlKey: true, deltaY: -8 }, { deltaX: 25 }, { ctrlKey: true, deltaY: 8 }]) {
      await nextFrame();
      const startedMs = performance.now();
      for (let frame = 0; frame < frames; frame++) {
        const init = { ...turn, clientX: left + width / 3, bubbles: true, cancelable: true };
        element.dispatchEvent(new WheelEvent('wheel', init));
        await nextFrame();
      }
      ms += performance.now() - startedMs;
      pictures.push([...element.querySelectorAll('canvas')].map((canvas) => canvas.toDataURL()).join());
    }
    return { ms, pictures };
  }, FRAMES_PER_GESTURE);
  // Panning within boxes that are wider than the view changes nothing.
  assert.ok(new Set(pictures).size > 1, 'the picture moved');
  return ms / 1000 / (3 * FRAMES_PER_GESTURE);
}
