import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../main/cli/run.ts';
import { licencesOf } from './licences.ts';
import { commandLine, launch, rowsOf, SAMPLE, stillframe } from './window.ts';

async function browse(file: string) {
  const window = await launch({
    executablePath: commandLine({}).executablePath,
    args: [join(import.meta.dirname, 'browser/main.mjs'), file],
  });
  onTestFinished(() => window.app.close());
  return window;
}

test('the web page shows findings, notes, paths, source and a flame graph, and loads nothing', async () => {
  const file = join(scratchFolder(), 'report.html');
  const hostile = '</script><script>document.title = "ran"</script><!-- ![x](https://tracker.invalid/x.png)';
  await stillframe([
    'note',
    'add',
    SAMPLE,
    `Never **pruned** ${hostile}`,
    '--type',
    'CachedReply',
    '--author',
    '<b>A</b>',
  ]);
  await stillframe(['export', SAMPLE, '-o', file]);
  const { page, errors } = await browse(file);
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.getByRole('heading', { name: 'Findings' }).waitFor();
  await page.reload();

  const note = page.getByRole('article');
  expect(await note.innerText()).toMatch(
    /Never pruned <\/script><script>.*TVar.*CachedReply 200 page.*<b>A<\/b>/s,
  );
  expect(await page.title()).toBe('shop.core.zst – Stillframe');
  await page.getByRole('group', { name: 'Who waits for whom' }).waitFor();
  const memory = page.getByRole('region', { name: 'Where the memory is' });
  await memory.getByRole('button', { name: /^Live Haskell objects/ }).click();
  await memory.getByText('that a root reaches').waitFor();
  expect(await page.content()).not.toContain('addRequest size totals');
  const [[, licence]] = licencesOf('svelte');
  expect(await page.content()).toContain(licence.split('\n')[0]);

  const rows = rowsOf(page, 'Retained memory');
  const before = await rows.first().innerText();
  await page
    .locator('canvas')
    .first()
    .dblclick({ position: { x: 100, y: 32 } });
  await page.getByRole('button', { name: 'Zoom out' }).waitFor();
  await expect.poll(() => rows.first().innerText()).not.toBe(before);
  expect(requests).toEqual([page.url()]);
  expect(errors).toEqual([]);
});

test('a browser reads the SVG flame graph as XML', async () => {
  const file = join(scratchFolder(), 'heap.svg');
  await stillframe(['export', SAMPLE, '-o', file]);
  const { page } = await browse(file);
  await page.locator('g').first().waitFor();
  expect(await page.locator('parsererror, script').count()).toBe(0);
  const [[bytes]] = JSON.parse(
    await stillframe(['sql', SAMPLE, 'SELECT sum(bytes) FROM objects', '--json']),
  ).rows;
  expect(await page.locator('g title').first().textContent()).toBe(
    `All roots · ${Math.round(bytes / 1e6)} MB · 100%`,
  );
});
