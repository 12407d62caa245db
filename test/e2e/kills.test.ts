// Each kind of utility process, killed in the middle of its work.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STAGES } from '../../shared/input/ingest.ts';
import sample from '../fixtures/sample.json' with { type: 'json' };
import { json, scratchFolder } from '../main/cli/run.ts';
import { app, page, useOneWindow } from './one-window.ts';
import {
  addNote,
  answerDialogs,
  openFile,
  rowsOf,
  runSql,
  SAMPLE,
  showView,
  utilityProcesses,
} from './window.ts';

useOneWindow();

const NOTE = 'Written before the kills';
const button = (name: string) => page.getByRole('button', { name, exact: true });
const alert = (text: string) => page.getByRole('alert').getByText(text);

function halfWritten() {
  return readdirSync(join(process.env.STILLFRAME_HOME!, 'traces')).filter((name) => /partial/.test(name));
}

/** Has `start` start a process that dies, and waits for the window to say so. dying-process.mjs has the phases. */
async function dieIn(name: string, phase: string, start: () => Promise<void>) {
  const doomed = await app.evaluateHandle(
    ({ utilityProcess }, { wrapper, name, phase }) => {
      const { fork } = utilityProcess;
      const { promise, resolve } = Promise.withResolvers();
      utilityProcess.fork = (entry, args, options) => {
        if (options.serviceName !== name) return fork(entry, args, options);
        utilityProcess.fork = fork;
        const env = { ...process.env, DYING_ENTRY: entry, DYING_IN: phase };
        return fork(wrapper, args, { ...options, env }).once('exit', resolve);
      };
      return { exited: promise };
    },
    { wrapper: join(import.meta.dirname, 'dying-process.mjs'), name, phase },
  );
  await start();
  await doomed.evaluate(({ exited }) => exited);
  await alert('stopped unexpectedly').waitFor();
}

async function kill(name: string) {
  await expect.poll(() => utilityProcesses(app, name)).toHaveLength(1);
  process.kill((await utilityProcesses(app, name))[0], 'SIGKILL');
}

async function reopen() {
  await button('Reopen').click();
  await button('Reopen').waitFor({ state: 'detached' });
}

async function expectNotes(...texts: string[]) {
  await showView(page, 'Notes');
  for (const text of texts) await page.getByRole('main').getByRole('article').getByText(text).waitFor();
}

test('an analysis, killed while unpacking and while storing each stage, goes on to the right answer', async () => {
  await dieIn('Stillframe ingest', 'unpacking', () => openFile(app, SAMPLE));
  await expect.poll(halfWritten).toEqual([]);

  for (const stored of STAGES.keys()) {
    await dieIn('Stillframe ingest', String(stored), () => button('Reopen').click());
    if (stored === 1) await addNote(page, NOTE);
  }
  // What was stored is read past the journal that the last kill left.
  await showView(page, 'Threads');
  await rowsOf(page, 'Threads').nth(1).waitFor();
  await expectNotes(NOTE);

  await reopen();
  await page.getByRole('progressbar').waitFor({ state: 'detached' });
  expect(await page.getByRole('alert').count()).toBe(0);
  await showView(page, 'Memory');
  await page.getByRole('radio', { name: 'Retainer sets' }).click();
  await rowsOf(page, 'Retainer sets').first().waitFor();
  await runSql(page, "SELECT count(*) FROM objects WHERE name = 'CachedReply'");
  await expect
    .poll(async () => (await rowsOf(page, 'Query result').innerText()).replace(/\D/g, ''))
    .toBe(String(sample.cache_leak.count));
  expect(readdirSync(join(process.env.STILLFRAME_HOME!, 'traces')).join()).not.toMatch(/partial|journal/);
});

test('a killed SQL query is reported, and the next one runs', async () => {
  await runSql(
    page,
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n',
  );
  await button('Cancel the SQL query').waitFor();
  await kill('Stillframe SQL');
  await alert('stopped unexpectedly').waitFor();
  await runSql(page, "SELECT 'running again'");
  await rowsOf(page, 'Query result').getByText('running again').waitFor();
});

test('a killed export is reported, leaves no file, and can be tried again', async () => {
  const folder = scratchFolder();
  const file = join(folder, 'shop.stillframe');
  await answerDialogs(app, file);
  await button('Share…').click();
  await dieIn('Stillframe export', 'export', () => button('Save…').click());
  expect(readdirSync(folder)).toEqual([]);
  await expect.poll(halfWritten).toEqual([]);

  await button('Save…').click();
  await page.getByText(`Saved ${file}`).waitFor();
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  expect(json('note', 'list', file).notes).toMatchObject([{ text: NOTE }]);
});

test('a query process that is killed while a note is typed loses none of it', async () => {
  const [server] = await utilityProcesses(app, 'Stillframe queries');
  await showView(page, 'Notes');
  await page.getByRole('main').getByRole('button', { name: 'Add note' }).click();
  await page.getByRole('textbox', { name: 'Note', exact: true }).waitFor();
  process.kill(server, 'SIGSTOP');
  await page.keyboard.type('Typed to the last key');
  process.kill(server, 'SIGKILL');
  await alert('has stopped').waitFor();
  await reopen();
  await expectNotes(NOTE, 'Typed to the last key');
});
