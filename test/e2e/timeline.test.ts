// The Timeline view, and attaching a log to a core.
import { expect, test } from 'vitest';
import { attachedLog, ghcFixture } from '../fixtures/ghc.ts';
import { app, page, useOneWindow } from './one-window.ts';
import {
  answerDialogs,
  clickMenu,
  inspector,
  inspectorTitle,
  markedSource,
  openFile,
  rowsOf,
  selectedRowOf,
  showView,
} from './window.ts';

useOneWindow(() => [attachedLog('hT.eventlog')]);

const axis = () => page.getByRole('slider', { name: 'Time' });
const axisText = () => axis().getAttribute('aria-valuetext');
const selectedTime = () => page.getByRole('region', { name: 'Selected time' });
const button = (name: string | RegExp) => page.getByRole('button', { name });
const lane = async (name: string) => (await page.getByRole('img', { name, exact: true }).boundingBox())!;
const eventTexts = async () =>
  (await rowsOf(page, 'Events').allInnerTexts()).map((row) => row.split('\n').at(-1));

test('a finding leads to its band and time, which any view can clear', async () => {
  expect(
    await page.getByRole('region', { name: 'Over time' }).getByRole('listitem').first().innerText(),
  ).toMatch(/Session.*1\.4 MB/s);
  await button('Show in Timeline').first().click();
  await expect.poll(() => selectedRowOf(page, 'Bands').innerText()).toMatch(/Session.*1\.4 MB/s);
  await expect.poll(() => inspectorTitle(page)).toBe('Session');
  await button('1 warning').click();
  await page.getByText('The eventlog is cut short').waitFor();
  await selectedTime().getByRole('button').click();
  expect(await selectedTime().count()).toBe(0);
});

test('the pointer names a band, selects it, and selects a time that limits the table', async () => {
  await showView(page, 'Timeline');
  const { x, y, width, height } = await lane('Heap');
  // Sessions are half of the heap, and the map's nodes, above them, a third.
  await expect
    .poll(async () => {
      await page.mouse.move(x + width * 0.95, y + height * 0.4, { steps: 2 });
      return page.getByRole('tooltip').allInnerTexts();
    })
    .toEqual([expect.stringContaining('Data.Map.Internal.Bin')]);
  await page.mouse.down();
  await page.mouse.up();
  await expect.poll(() => selectedRowOf(page, 'Bands').innerText()).toMatch(/Map\.Bin.*960 kB/s);

  await page.mouse.move(x + width * 0.5, y + 20);
  await page.mouse.down();
  await page.mouse.move(x - 30, y + 20, { steps: 4 });
  await page.mouse.up();
  expect(await selectedTime().innerText()).toMatch(/0 ms – 125 ms/);
  await expect.poll(() => rowsOf(page, 'Bands').first().innerText()).toMatch(/^Session\s+Main\s+936 kB/);
  expect(await selectedRowOf(page, 'Bands').innerText()).toContain('Map.Bin');
});

test('keys select, zoom and pan, and the zoom outlasts a visit to another view', async () => {
  for (const key of ['Escape', 'Home', 'Shift+PageDown', 'Shift+ArrowLeft']) await axis().press(key);
  expect(await selectedTime().innerText()).toMatch(/^120 ms selected/);
  await axis().press('Enter');
  expect(await axisText()).toContain('showing 0 ms – 132 ms');
  for (let step = 0; step < 9; step++) await axis().press('d');
  await showView(page, 'Overview');
  await showView(page, 'Timeline');
  expect(await axisText()).toContain('showing 118 ms – 250 ms');
  await axis().press('0');
  expect(await axisText()).toContain('showing 0 ms – 250 ms');
});

test('events are searched within the selected time, and pauses are counted', async () => {
  await page.getByRole('radio', { name: 'Events' }).click();
  await page.getByRole('searchbox', { name: 'Search events' }).fill('hour');
  await expect.poll(eventTexts).toEqual(['hour 1', 'hour 6', 'hour 11']);
  await axis().press('Escape');
  await expect.poll(eventTexts).toEqual(['hour 1', 'hour 6', 'hour 11', 'hour 16']);

  await page.getByRole('radio', { name: 'Pauses' }).click();
  // The program asks for twenty major collections.
  await expect.poll(() => rowsOf(page, 'Pauses by generation').last().innerText()).toMatch(/^1\s+20\s/);
  await rowsOf(page, 'Longest pauses').first().click();
  expect(await inspectorTitle(page)).toMatch(/^Pause of/);
  await button('Select this time').click();
  await selectedTime().waitFor();
});

test('a note on a time is marked on the axis', async () => {
  await button(/^Add note/).click();
  await page.keyboard.type('Too long');
  await page.keyboard.press('Control+Enter');
  const mark = page.getByRole('region', { name: 'Chart' }).getByRole('button', { name: /^Note on/ });
  await expect.poll(() => mark.getAttribute('title')).toBe('Too long');
  await selectedTime().getByRole('button').click();
  await mark.click();
  await inspector(page).getByText('Too long').waitFor();
});

test('an attached log leads from a band to its retainers, and is remembered until it is detached', async () => {
  const { request } = ghcFixture('attached');
  await openFile(app, request.file);
  await answerDialogs(app, request.exe);
  await button('Attach eventlog…').click();
  await page.getByRole('alert').getByText('cannot be attached').waitFor();
  await answerDialogs(app, attachedLog('hi.eventlog'));
  await button('Attach another…').click();

  await button(/^Timeline/).waitFor();
  await showView(page, 'Timeline');
  // The rows are loaded again when the census arrives, and a click meanwhile selects nothing.
  await page.getByRole('columnheader', { name: 'In snapshot' }).waitFor();
  await rowsOf(page, 'Bands').filter({ hasText: 'Session' }).first().click();
  await inspector(page).getByRole('region', { name: 'Why it is alive' }).getByText('IORef').waitFor();
  await expect.poll(() => markedSource(page)).toContain('Session user');
  await page.keyboard.press('Enter');
  await expect.poll(() => selectedRowOf(page, 'Allocation sites').innerText()).toMatch(/Session.*20,000/s);

  await clickMenu(app, 'Close Tab');
  await openFile(app, request.file);
  await button(/^Detach hi\.eventlog/).waitFor();
  await showView(page, 'Timeline');
  await button(/^Detach/).click();
  await button(/^Timeline/).waitFor({ state: 'detached' });
  await button('Attach eventlog…').waitFor();
});
