import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { samplesFrom, writeProfile } from '../fixtures/profiles.ts';
import { app, page, useOneWindow } from './one-window.ts';
import {
  answerDialogs,
  inspector,
  inspectorTitle,
  openFile,
  rowsOf,
  selectedRowOf,
  showView,
  utilityProcesses,
} from './window.ts';

const folder = mkdtempSync(join(tmpdir(), 'stillframe-profile-'));
const MAIN_THREAD = ['main:2 parse:3 30', 'main:4 draw paint 50', 'main:2 parse:3 parse:5 20'];

const cells = async (table: string) =>
  (await rowsOf(page, table).allInnerTexts()).map((text) =>
    text
      .replace(/\S+\.js\S*/, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
const graph = () => page.getByRole('img', { name: /as a flame graph/ }).first();

/** The tooltip of the box at a share of the graph's width. */
async function boxAt(share: number, row: number) {
  const { x, y, width } = (await graph().boundingBox())!;
  await page.mouse.move(x + share * width, y + row * 22 + 10);
  return (await page.getByRole('tooltip').allInnerTexts()).join().replace(/\s+/g, ' ');
}

useOneWindow();
beforeAll(async () => {
  writeFileSync(join(folder, 'm.js'), 'function main() {\n  parse();\n\n  draw();\n}\n');
  const threads = [samplesFrom(...MAIN_THREAD), samplesFrom('work parse:3 60')];
  await page.getByRole('button', { name: 'Open the sample' }).waitFor();
  await openFile(app, writeProfile(join(folder, 'after.json'), threads));
});
afterAll(() => rmSync(folder, { recursive: true }));

test('leads from the overview to a function’s callers and callees', async () => {
  const heaviest = page.getByRole('region', { name: 'Heaviest functions' }).getByRole('listitem').first();
  await expect.poll(() => heaviest.innerText()).toContain('parse takes 69% itself');
  await heaviest.getByRole('button').click();
  await expect
    .poll(() => cells('Functions'))
    .toEqual([
      'parse 110 ns 110 ns',
      'paint 50 ns 50 ns',
      'main 0 ns 100 ns',
      'work 0 ns 60 ns',
      'draw 0 ns 50 ns',
    ]);
  await expect.poll(() => boxAt(0.2, 1)).toMatch(/^work 60 ns/);
  await expect.poll(() => boxAt(0.8, 1)).toMatch(/^main 50 ns/);
});

test('shows weight by line', async () => {
  await rowsOf(page, 'Functions').filter({ hasText: 'main' }).click();
  await expect
    .poll(() => inspector(page).locator('.line-weight').allInnerTexts())
    .toEqual(['50 ns', '50 ns']);
});

test('stacks transforms from the keyboard, and undoes them', async () => {
  await page.getByRole('radio', { name: 'Heaviest first' }).click();
  await expect.poll(() => boxAt(0.9, 1)).toMatch(/^work 60 ns · 38%/);
  await rowsOf(page, 'Call tree').filter({ hasText: 'work' }).click();
  const search = page.getByRole('searchbox', { name: 'Find in the graph' });
  await search.fill('parse');
  await page.getByRole('status').filter({ hasText: '3 matches · 110 ns' }).waitFor();
  await search.press('Enter');
  await page.getByRole('status').filter({ hasText: '1 of 3 matches' }).waitFor();
  await expect.poll(() => selectedRowOf(page, 'Call tree').innerText()).toMatch(/parse.*60 ns/s);
  await search.fill('');

  await page.getByRole('treegrid').press('f');
  await expect.poll(() => cells('Call tree')).toEqual(['parse 90 ns 110 ns']);
  await page.keyboard.press('r');
  await expect.poll(() => cells('Call tree')).toEqual(['parse 110 ns 110 ns']);
  const transforms = page.getByRole('list', { name: 'Transforms' }).getByRole('listitem');
  expect(await transforms.allInnerTexts()).toEqual(['Focus: parse', 'Recursion: parse']);
  await page.keyboard.press('u');
  await page.getByRole('button', { name: 'Remove Focus: parse' }).click();
  await expect.poll(() => boxAt(0.5, 0)).toMatch(/^All threads 160 ns/);
});

test.skipIf(process.platform === 'win32')(
  'is busy, and stays in place, until a transform is drawn',
  async () => {
    await rowsOf(page, 'Call tree').filter({ hasText: 'work' }).click();
    await expect.poll(() => inspectorTitle(page)).toBe('work');
    const busy = page.locator('[aria-busy=true]:visible').filter({ has: graph() });
    await expect.poll(() => busy.count()).toBe(0);
    const { y } = (await graph().boundingBox())!;
    const engines = await utilityProcesses(app, 'Stillframe queries');
    for (const pid of engines) process.kill(pid, 'SIGSTOP');
    try {
      await page.keyboard.press('d');
      await page.getByRole('button', { name: 'Cancel the query' }).waitFor();
      expect(await busy.count()).toBe(1);
    } finally {
      for (const pid of engines) process.kill(pid, 'SIGCONT');
    }
    await expect.poll(() => boxAt(0.5, 0)).toMatch(/^All threads 100 ns/);
    expect([await busy.count(), (await graph().boundingBox())!.y]).toEqual([0, y]);
    await page.keyboard.press('u');
    await expect.poll(() => boxAt(0.5, 0)).toMatch(/^All threads 160 ns/);
  },
);

test('pans and zooms', async () => {
  const keys = page.getByRole('application');
  for (const key of ['+', '+', '+', '+', ...Array(12).fill('ArrowRight')]) await keys.press(key);
  await expect.poll(() => boxAt(0.05, 1)).toMatch(/^work/);
  await keys.press('0');
  await expect.poll(() => boxAt(0.05, 1)).toMatch(/^main/);
  await graph().dblclick({ position: { x: 5, y: 30 } });
  await expect.poll(() => boxAt(0.95, 0)).toMatch(/^main 100 ns/);
  await page.getByRole('navigation', { name: 'Zoom' }).getByRole('button').first().click();
});

test('shows one thread in time order, within the selected range', async () => {
  await page.getByRole('radio', { name: 'Time order' }).click();
  await expect.poll(() => boxAt(0.5, 2)).toMatch(/^draw 50 ns · from 30 ns/);
  await expect.poll(() => boxAt(0.9, 2)).toMatch(/^parse 20 ns · from 80 ns/);
  const start = page.getByRole('group', { name: 'Time range' }).getByRole('slider', { name: 'Start' });
  await start.press('PageUp');
  await expect.poll(() => boxAt(0.01, 2)).toMatch(/^parse 5 ns · from 25 ns/);

  await page.getByRole('button', { name: /^Threads:/ }).click();
  await page.getByRole('radio', { name: /^t1/ }).click();
  await page.keyboard.press('Escape');
  await expect.poll(() => cells('Call tree')).toEqual(['work 35 ns', 'parse 35 ns 35 ns']);
  await page.getByRole('button', { name: 'Clear the time range' }).click();
});

test('keeps its place while another view is shown', async () => {
  await rowsOf(page, 'Call tree').filter({ hasText: 'work' }).filter({ hasText: '60 ns' }).click();
  await showView(page, 'Overview');
  await showView(page, 'Profile');
  await expect.poll(() => selectedRowOf(page, 'Call tree').innerText()).toContain('work');
  await expect.poll(() => inspectorTitle(page)).toBe('work');
});

test('compares with an earlier profile, as it was and normalised', async () => {
  await answerDialogs(
    app,
    writeProfile(join(folder, 'before.json'), [samplesFrom('main parse 20', 'main old 60')]),
  );
  await page.getByRole('button', { name: 'Compare…' }).click();
  await page.getByRole('button', { name: 'Choose a file…' }).click();
  await expect.poll(() => boxAt(0.5, 0)).toContain('+80 ns · 80 ns → 160 ns');
  await page.getByRole('radio', { name: 'Functions' }).click();
  const first = async () => (await cells('Changes by function'))[0];
  const heading = (name: string) => page.getByRole('columnheader').getByRole('button', { name });
  await expect.poll(first).toBe('parse 20 ns 110 ns +90 ns +90 ns');
  await page.getByRole('checkbox', { name: 'Normalise' }).check();
  await expect.poll(first).toBe('parse 40 ns 110 ns +70 ns +70 ns');
  await heading('Self change').click();
  await expect.poll(first).toBe('old · gone 120 ns 0 ns −120 ns −120 ns');
  await heading('Self after').click();
  await expect.poll(first).toMatch(/^parse/);
  await heading('Self change').click();
  await page.getByRole('button', { name: 'Stop comparing' }).click();
  await page.getByRole('radiogroup', { name: 'Profile view' }).waitFor();
});

test('a deep graph stays where it was scrolled to, through another view and another tab', async () => {
  const calls = Array.from({ length: 200 }, (_, level) => `level${level + 1}`);
  await openFile(app, writeProfile(join(folder, 'deep.json'), [samplesFrom(`${calls.join(' ')} 10`)]));
  await page.getByRole('heading', { name: 'deep.json' }).waitFor();
  await showView(page, 'Profile');
  await page.getByRole('button', { name: 'Unfold 198 callers' }).click();
  await page.getByRole('button', { name: 'Fold', exact: true }).waitFor();
  await expect
    .poll(async () => (await page.getByRole('treegrid').press('Home'), inspectorTitle(page)))
    .toBe('level1');
  const scroller = page.getByRole('application');
  const topRow = () => scroller.evaluate((element) => element.scrollTop / 22);
  // Deeper rows come only as it is scrolled.
  await expect
    .poll(() => scroller.evaluate((element) => Object.assign(element, { scrollTop: 2200 }).scrollTop), {
      interval: 20,
    })
    .toBe(2200);
  const isInPlace = async () => {
    await expect.poll(() => boxAt(0.5, 0)).toMatch(/^level100 /);
    await selectedRowOf(page, 'Call tree').waitFor();
    expect(await topRow()).toBe(100);
  };
  await isInPlace();

  await showView(page, 'Overview');
  await showView(page, 'Profile');
  await isInPlace();

  await page.getByRole('tab', { name: 'after.json' }).click();
  await expect.poll(() => boxAt(0.5, 0)).toMatch(/^(Thread|All threads)/);
  await page.getByRole('tab', { name: 'deep.json' }).click();
  await isInPlace();
});

test.skipIf(process.platform === 'win32').each([
  [
    'scroll',
    () => page.getByRole('application').evaluate((element) => (element.scrollTop = 50 * 22)),
    'level50',
  ],
  // The selection, near the top, is brought into view.
  ['transform', () => page.getByRole('button', { name: /^Collapse recursion/ }).click(), 'All threads'],
])('a cancelled %s can be tried again', async (_, act, topBox) => {
  await expect.poll(() => page.locator('[aria-busy=true]:visible').count()).toBe(0);
  const engines = await utilityProcesses(app, 'Stillframe queries');
  for (const pid of engines) process.kill(pid, 'SIGSTOP');
  try {
    await act();
    await page.getByRole('button', { name: 'Cancel the query' }).click();
    await page.getByRole('alert').filter({ hasText: 'It was cancelled.' }).first().waitFor();
  } finally {
    for (const pid of engines) process.kill(pid, 'SIGCONT');
  }
  await page.getByRole('main').getByRole('button', { name: 'Try again' }).click();
  await expect.poll(() => boxAt(0.5, 0)).toMatch(new RegExp(`^${topBox} `));
});
