// The app as electron-builder packs it, run where it cannot borrow anything from the checkout.
import { createCompressStream } from '@napi-rs/lzma/xz';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { zstdDecompressSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { walkToLeak } from './leak-walk.ts';
import { commandLine, PROJECT, rowsOf, SAMPLE, showView } from './window.ts';

const EXECUTABLES = [
  'linux*/stillframe',
  'win*/Stillframe.exe',
  'mac*/Stillframe.app/Contents/MacOS/Stillframe',
];

const folder = mkdtempSync(join(tmpdir(), 'stillframe-packaged-'));
let executablePath: string;

beforeAll(async () => {
  const task = [join(PROJECT, 'scripts', 'tasks.js'), 'package', `--config.directories.output=${folder}`];
  await promisify(execFile)(process.execPath, task);
  executablePath = join(folder, globSync(EXECUTABLES, { cwd: folder })[0]);
}, 600_000);
afterAll(() => rmSync(folder, { recursive: true, maxRetries: 5 }));

/** Playwright's own launcher needs Node's inspector, which a fuse turns off, so this attaches to the page alone. */
async function launchPackaged(...args: string[]) {
  const command = commandLine({ executablePath, args: ['--remote-debugging-port=0', ...args] });
  const env = { ...process.env, STILLFRAME_HOME: mkdtempSync(join(folder, 'home-')) };
  const app = spawn(executablePath, command.args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(app, 'exit');
  onTestFinished(async () => void (app.kill(), await exited));

  let log = '';
  app.stderr.on('data', (text) => (log += text));
  const address = /DevTools listening on (\S+)\s/;
  await expect.poll(() => log).toMatch(address);
  const [context] = (await chromium.connectOverCDP(address.exec(log)![1])).contexts();
  context.setDefaultTimeout(60_000);
  return context.pages()[0] ?? context.waitForEvent('page');
}

test('leads from its own copy of the sample to the marked source of the leak', async () => {
  await walkToLeak(await launchPackaged());
});

test('loads its native modules: opens a core compressed with xz, and stores it in SQLite', async () => {
  const core = join(folder, 'shop.core.xz');
  await writeFile(core, createCompressStream({ preset: 0 }).end(zstdDecompressSync(readFileSync(SAMPLE))));
  const page = await launchPackaged(core, `--exe=${join(dirname(SAMPLE), 'shop')}`);
  await showView(page, 'Memory');
  await page.getByRole('radio', { name: 'Types' }).click();
  await expect
    .poll(() => rowsOf(page, 'Types').allInnerTexts())
    .toContainEqual(expect.stringContaining('CachedReply'));
});

test('can stand in for Node, but takes no NODE_OPTIONS', async () => {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--require ./missing.js' };
  const { stdout } = await promisify(execFile)(executablePath, ['--print', '"ran"'], { env });
  expect(stdout.trim()).toBe('ran');
});
