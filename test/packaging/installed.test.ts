// Stillframe as npm installs it, outside the checkout. Needs git and the npm registry.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { expectNotices } from '../e2e/licences.ts';
import { commandLine, launch, PROJECT, SAMPLE } from '../e2e/window.ts';

const NOT_SOURCE = ['.bench', '.git', '.runtime', 'dist', 'node_modules', 'out', 'test'];
const INSTALL_MS = 15 * 60_000;

const folder = mkdtempSync(join(tmpdir(), 'stillframe-installed-'));
afterAll(() => rmSync(folder, { recursive: true, maxRetries: 5 }));

// The Node that ran `npm test` comes first, however old, and nothing of the checkout's node_modules is left.
const PATH = [process.env.npm_node_execpath ?? process.execPath, process.execPath]
  .map((node) => dirname(node))
  .concat(process.env.PATH!.split(delimiter).filter((path) => !path.includes('node_modules')))
  .join(delimiter);

async function run(cwd: string, program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd, env: { ...process.env, PATH } })).stdout;
}

/** The sources as they are now, committed or not, with nothing built. */
function copySources(name: string) {
  const copy = join(folder, name);
  for (const entry of readdirSync(PROJECT).filter((each) => !NOT_SOURCE.includes(each)))
    cpSync(join(PROJECT, entry), join(copy, entry), { recursive: true });
  return copy;
}

async function tarball() {
  const copy = copySources('packed');
  symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'));
  const [{ filename }] = JSON.parse(await run(copy, 'npm', 'pack', '--json', '--pack-destination', folder));
  return join(folder, filename);
}

async function gitAddress() {
  const copy = copySources('repository');
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgSign=false',
  ];
  for (const args of [['init'], ['add', '.'], ['commit', '--message', 'Sources']])
    await run(copy, 'git', ...identity, ...args);
  return `git+${pathToFileURL(copy).href}`;
}

describe.skipIf(process.platform === 'win32')('npm install', () => {
  test.each([
    ['a tarball', tarball],
    ['a git address', gitAddress],
  ])('of %s gives the command and the window', { timeout: INSTALL_MS }, async (name, source) => {
    const user = join(folder, `user of ${name}`);
    mkdirSync(user);
    writeFileSync(join(user, 'package.json'), '{}');
    await run(user, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await source());

    const command = join(user, 'node_modules', '.bin', 'stillframe');
    expect(await run(user, command, 'summary', SAMPLE)).toContain('Cache.hs');
    expectNotices(join(user, 'node_modules', 'stillframe', 'out'));

    // The checkout's Electron saves a download.
    const { executablePath } = commandLine({});
    const { app, page } = await launch({ executablePath, args: [join(user, 'node_modules', 'stillframe')] });
    onTestFinished(() => app.close());
    await page.getByRole('button', { name: 'Open the sample' }).click();
    await page.getByText('Deadlock', { exact: true }).first().waitFor();
    if (process.platform !== 'linux') return;

    const copy = join(user, 'copy.core.zst');
    cpSync(SAMPLE, copy);
    const env = { ...process.env, PATH, ELECTRON_OVERRIDE_DIST_PATH: dirname(executablePath) };
    expect(await once(spawn(command, [copy], { env, stdio: 'ignore' }), 'exit')).toEqual([0, null]);
    await page.getByRole('tab', { name: 'copy.core.zst' }).waitFor();
  });
});
