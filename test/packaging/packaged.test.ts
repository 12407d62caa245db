// The app as electron-builder packs it, run where it cannot borrow anything from the checkout.
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { createCompressStream } from '@napi-rs/lzma/xz';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { zstdDecompressSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { coreFixture, maze } from '../fixtures/unpacked.ts';
import { walkToLeak } from '../e2e/leak-walk.ts';
import { expectNotices, licencesOf } from '../e2e/licences.ts';
import { commandLine, PROJECT, rowsOf, runSql, SAMPLE, showView } from '../e2e/window.ts';

const EXECUTABLES = [
  'linux*/stillframe-app',
  'win*/Stillframe.exe',
  'mac*/Stillframe.app/Contents/MacOS/Stillframe',
];
const COMMANDS = [
  'linux*/stillframe',
  'win*/bin/stillframe.cmd',
  'mac*/*.app/Contents/Resources/bin/stillframe',
];

const folder = mkdtempSync(join(tmpdir(), 'stillframe empaqueté #'));
let executablePath: string;
let commandPath: string;

beforeAll(async () => {
  const task = [join(PROJECT, 'scripts', 'tasks.js'), 'package', '--dir'];
  await promisify(execFile)(process.execPath, [...task, `--config.directories.output=${folder}`]);
  executablePath = join(folder, globSync(EXECUTABLES, { cwd: folder })[0]);
  commandPath = join(folder, globSync(COMMANDS, { cwd: folder })[0]);
  // People put a link to it on their PATH.
  if (process.platform !== 'win32') symlinkSync(commandPath, (commandPath = join(folder, 'link')));
}, 600_000);
beforeEach(() => void vi.stubEnv('STILLFRAME_HOME', mkdtempSync(join(folder, 'home-'))));
afterAll(() => rmSync(folder, { recursive: true, maxRetries: 5 }));

async function stillframe(...args: string[]) {
  const shell = process.platform === 'win32';
  const [program, ...rest] = [commandPath, ...args].map((word) => (shell ? `"${word}"` : word));
  const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: undefined };
  return (await promisify(execFile)(program, rest, { cwd: folder, env, shell })).stdout;
}

/** Playwright's own launcher needs Node's inspector, which a fuse turns off, so this attaches to the page alone. */
async function launchPackaged(...args: string[]) {
  const command = commandLine({ executablePath, args: ['--remote-debugging-port=0', ...args] });
  // As on any desktop. The command sets this itself.
  const env = { LANG: 'C.UTF-8', ...process.env };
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

test('leads from its own copy of the sample to the marked source of the leak, and runs SQL', async () => {
  const page = await launchPackaged();
  await walkToLeak(page);
  await runSql(page, "SELECT name FROM objects WHERE name = 'CachedReply' LIMIT 1");
  await rowsOf(page, 'Query result').getByText('CachedReply').waitFor();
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

test('its command summarises the sample, and exports it as a page and as a trace', async () => {
  expect(await stillframe('summary', SAMPLE)).toContain('Cache.hs');
  await stillframe('export', SAMPLE, '-o', 'shop.html');
  const script = readFileSync(join(PROJECT, 'out', 'report', 'report.js'), 'utf8');
  expect(readFileSync(join(folder, 'shop.html'), 'utf8').includes(script.trim())).toBe(true);
  await stillframe('export', SAMPLE, '-o', 'shop.stillframe');
  expect(await stillframe('heap', 'shop.stillframe')).toContain('CachedReply');
  await expect(stillframe('stacks', '--nonsense')).rejects.toMatchObject({ code: 2 });
});

test('its command and its window load the WebAssembly: the demangler and the disassembler', async () => {
  const page = await launchPackaged();
  for (const [{ request }, printed, shown] of [
    [coreFixture('shadow/art-14'), 'fault(art::Thread*)', 'native_print::{lambda'],
    [maze('gcc-O2'), '"intervals"', 'machine code'],
  ] as const) {
    const input = [request.file, '--exe', request.exe];
    expect(await stillframe('stacks', ...input, '--json')).toContain(printed);
    // The command ends at once, as the window that is running takes the file.
    await stillframe(...input);
    await page.getByRole('tabpanel').getByTitle(request.file).waitFor();
    await showView(page, 'Threads');
    // The demangled name is among the frames of Java's interpreter.
    if (shown.startsWith('native_print')) await page.getByLabel('Show native frames').check();
    await expect.poll(async () => (await rowsOf(page, 'Stack').allInnerTexts()).join()).toContain(shown);
  }
});

test('its command and its window start workers from the archive', async () => {
  // Enough objects for two workers.
  const program = `class Ticket {}
    globalThis.tickets = Array.from({ length: 600_000 }, () => new Ticket());
    v8.writeHeapSnapshot('tickets.heapsnapshot');`;
  await promisify(execFile)(process.execPath, ['-e', program], { cwd: folder, env: {} });
  vi.stubEnv('STILLFRAME_WORKERS', '2');
  onTestFinished(() => void vi.stubEnv('STILLFRAME_WORKERS', undefined));
  expect(await stillframe('summary', 'tickets.heapsnapshot')).toMatch(/600,000\s+`Ticket`/);
  vi.stubEnv('STILLFRAME_HOME', mkdtempSync(join(folder, 'home-')));
  const page = await launchPackaged('tickets.heapsnapshot');
  await page.getByRole('heading', { level: 3 }).filter({ hasText: 'tickets' }).waitFor();
});

test('has the licence of each library that is bundled, and of each that it loads', () => {
  const [licences] = globSync('**/[rR]esources/licenses', { cwd: folder }).map((path) => join(folder, path));
  expectNotices(licences);
  const { dependencies } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies))
    for (const [file, text] of licencesOf(name))
      expect(readFileSync(join(licences, name, file), 'utf8')).toContain(text);
});

test('has its fuses set', async () => {
  const [off, on] = [...Buffer.from('01')];
  expect(await getCurrentFuseWire(executablePath)).toMatchObject({
    [FuseV1Options.EnableNodeCliInspectArguments]: off,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: off,
    [FuseV1Options.OnlyLoadAppFromAsar]: on,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: on,
  });
});

test('can stand in for Node, but takes no NODE_OPTIONS', async () => {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--require ./missing.js' };
  const { stdout } = await promisify(execFile)(executablePath, ['--print', '"ran"'], { env });
  expect(stdout.trim()).toBe('ran');
});
