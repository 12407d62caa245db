import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../shared/input/problems.ts';
import { FAILED, fail } from './failure.ts';
import { inputPath, isPipe } from './input-path.ts';
import type { InputOptions } from './options.ts';

/** This file is two folders down, both as source and when bundled. */
export const PROJECT_FOLDER = join(import.meta.dirname, '..', '..');

/** In a package this is the app's own binary, standing in for Node. */
const IS_PACKAGED = PROJECT_FOLDER.endsWith('.asar');

/** Without any locale, Electron cannot load its own scripts from a path that is not ASCII. */
const UTF8_LOCALE = process.platform === 'linux' ? { LANG: 'C.UTF-8' } : {};

/** Runs the desktop app until it quits. */
export async function openWindow(given: string[], options: InputOptions): Promise<void> {
  // Some file managers pass addresses.
  const files = given.map((file) => (file.startsWith('file:///') ? fileURLToPath(file) : file));
  const missing = files.find((file) => !existsSync(file) && !isPipe(file));
  if (missing !== undefined) return fail(missing, new InputError('there is no such file.'));
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    const file = files.at(0) ?? 'FILE';
    throw new InputError(`there is no display to open a window on. Use "stillframe summary ${file}".`);
  }

  const electron = electronPath();
  if (!existsSync(electron))
    throw new InputError(`${electron} is missing. Check ELECTRON_OVERRIDE_DIST_PATH.`);
  // Loaded only now, since every command loads this file.
  const { spawn } = await import('node:child_process');
  const paths: string[] = [];
  for (const file of files) paths.push(isPipe(file) ? await inputPath(file) : file);
  const child = spawn(electron, windowArguments(paths, options), {
    stdio: 'inherit',
    // A package's launcher sets this, as do the terminals of some editors. It makes Electron a plain Node.
    env: { ...UTF8_LOCALE, ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  process.on('SIGTERM', () => child.kill());
  const [status] = (await once(child, 'exit')) as [number | null];
  process.exitCode = status ?? FAILED;
}

/** Outside Electron, its package is the path of the executable. It downloads one if need be. */
function electronPath(): string {
  if (IS_PACKAGED) return process.execPath;
  try {
    return createRequire(import.meta.url)('electron') as string;
  } catch {
    throw new InputError(
      'the window needs Electron, which is not installed and could not be downloaded. Set ELECTRON_OVERRIDE_DIST_PATH to a folder with Electron 41 or later, or install the packaged app.',
    );
  }
}

function windowArguments(
  files: string[],
  { exe, eventlog, sysroot, debugDir = [], source = [] }: InputOptions,
): string[] {
  return [
    ...(IS_PACKAGED ? [] : [PROJECT_FOLDER]),
    // Chromium refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(exe ? [`--exe=${exe}`] : []),
    ...(eventlog ? [`--eventlog=${eventlog}`] : []),
    ...(sysroot ? [`--sysroot=${sysroot}`] : []),
    ...debugDir.map((folder) => `--debug-dir=${folder}`),
    ...source.map((folder) => `--source=${folder}`),
    ...files.map((file) => resolve(file)),
  ];
}
