// Cancel, and utility processes that stall or die.
import { expect, test } from 'vitest';
import { ghcFixture } from '../fixtures/ghc.ts';
import { app, page, useOneWindow } from './one-window.ts';
import { inspector, openFile, rowsOf, SAMPLE, showView, utilityProcesses } from './window.ts';

useOneWindow();

/** Freezes the next ingest once it has stored a stage, so that the test never races it. */
function freezeNextIngest() {
  return app.evaluate(({ utilityProcess }) => {
    const { fork } = utilityProcess;
    utilityProcess.fork = (...args) => {
      utilityProcess.fork = fork;
      const child = fork(...args);
      child.on('message', ({ kind }) => {
        if (kind !== 'stage') return;
        process.kill(child.pid!, 'SIGSTOP');
        child.removeAllListeners('message');
      });
      return child;
    };
  });
}

test('Cancel ends the ingest and keeps the stored stages, and Resume finishes it', async () => {
  await freezeNextIngest();
  await openFile(app, SAMPLE);
  await showView(page, 'Threads');
  await page.getByRole('progressbar').waitFor();
  const [ingest] = await utilityProcesses(app, 'Stillframe ingest');

  await page.getByRole('button', { name: 'Cancel', exact: true }).click();
  await page.getByText('The analysis was cancelled.').waitFor();
  process.kill(ingest, 'SIGCONT');
  await expect.poll(() => utilityProcesses(app, 'Stillframe ingest')).toEqual([]);
  await rowsOf(page, 'Threads').nth(1).click();
  await rowsOf(page, 'Stack').filter({ hasText: 'STOP_FRAME' }).waitFor();

  await page.getByRole('button', { name: 'Resume' }).click();
  await showView(page, 'Memory');
  await rowsOf(page, 'Shortest path to a root').first().waitFor();
});

test('a slow answer shows that it is loading, and the newest selection wins', async () => {
  await page.getByRole('radio', { name: 'Types' }).click();
  await rowsOf(page, 'Shortest path to a root').first().waitFor();
  const types = rowsOf(page, 'Types');
  await types.nth(3).waitFor();
  const [server] = await utilityProcesses(app, 'Stillframe queries');

  process.kill(server, 'SIGSTOP');
  try {
    for (const row of [1, 2, 3]) await types.nth(row).click();
    await inspector(page).getByText('Loading…').first().waitFor();
  } finally {
    process.kill(server, 'SIGCONT');
  }
  const name = await types.nth(3).getByRole('gridcell').first().innerText();
  await expect.poll(() => inspector(page).getByRole('heading', { level: 2 }).innerText()).toBe(name.trim());
});

test('a slow query can be cancelled and asked again, and the view stays as it was', async () => {
  const types = rowsOf(page, 'Types');
  const [server] = await utilityProcesses(app, 'Stillframe queries');
  const cancel = page.getByRole('button', { name: 'Cancel the query' });
  await cancel.waitFor({ state: 'hidden' });

  process.kill(server, 'SIGSTOP');
  try {
    await types.nth(1).click();
    await cancel.click();
    await inspector(page).getByText('It was cancelled.').first().waitFor();
  } finally {
    process.kill(server, 'SIGCONT');
  }
  await expect.poll(() => utilityProcesses(app, 'Stillframe queries')).not.toContain(server);
  await inspector(page).getByRole('button', { name: 'Try again' }).first().click();
  const name = await types.nth(1).getByRole('gridcell').first().innerText();
  await expect.poll(() => inspector(page).getByRole('heading', { level: 2 }).innerText()).toBe(name.trim());
  await rowsOf(page, 'Shortest path to a root').first().waitFor();
});

test('a dead query process stops its own tab only, which can be reopened', async () => {
  const [server] = await utilityProcesses(app, 'Stillframe queries');
  process.kill(server, 'SIGSTOP');
  await rowsOf(page, 'Types').first().click();
  await openFile(app, ghcFixture('zoo').request.file);
  await page.getByRole('heading', { name: 'core', exact: true }).waitFor();
  process.kill(server, 'SIGKILL');

  await showView(page, 'Memory');
  await rowsOf(page, 'Retained memory').first().waitFor();

  await page.getByRole('tab', { name: 'shop.core.zst' }).click();
  expect(await page.getByRole('alert').innerText()).toContain('has stopped');
  await page.getByRole('button', { name: 'Reopen' }).click();
  // It comes back on the view that it had.
  await rowsOf(page, 'Types').first().waitFor();
});

test('a dead ingest process is reported, and closing tabs ends their processes', async () => {
  await freezeNextIngest();
  await openFile(app, ghcFixture('running').request.file);
  await showView(page, 'Threads');
  await expect.poll(() => utilityProcesses(app, 'Stillframe ingest')).toHaveLength(1);
  process.kill((await utilityProcesses(app, 'Stillframe ingest'))[0], 'SIGKILL');
  expect(await page.getByRole('alert').innerText()).toContain('stopped unexpectedly');

  for (let open = 3; open > 0; open--) {
    await expect.poll(() => page.getByRole('tab').count()).toBe(open);
    await page
      .getByTitle(/^Close /)
      .first()
      .click();
  }
  await expect.poll(() => utilityProcesses(app, 'Stillframe queries')).toEqual([]);
});

test('a page that crashes comes back with its tabs', async () => {
  await openFile(app, SAMPLE);
  await showView(page, 'Memory');
  // Playwright gives up on a crashed page, so the new one is read through the main process.
  await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()));
  });
  const text = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript('document.body.innerText'),
    );
  await expect.poll(text).toContain('CachedReply');
});
