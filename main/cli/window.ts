import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { InputError } from '../../shared/problems.ts';
import { fileToOpen } from '../engine/capture/folder.ts';
import { FAILED, fail } from './failure.ts';
import type { InputOptions } from './options.ts';

/** This file is two folders down, both as source and when bundled. */
export const PROJECT_FOLDER = join(import.meta.dirname, '..', '..');

/** Runs the desktop app until it quits. */
export async function openWindow(files: string[], options: InputOptions): Promise<void> {
  const missing = files.find((file) => !existsSync(file));
  if (missing !== undefined) return fail(missing, new InputError('there is no such file.'));
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    const file = files.at(0) ?? 'FILE';
    throw new InputError(`there is no display to open a window on. Use "stillframe summary ${file}".`);
  }

  const child = spawn(electronPath(), windowArguments(files, options), {
    stdio: 'inherit',
    // The terminals of some editors set this, which would make Electron a plain Node.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  process.on('SIGTERM', () => child.kill());
  const [status] = (await once(child, 'exit')) as [number | null];
  process.exitCode = status ?? FAILED;
}

/** Outside Electron, its package is the path of the executable. It honours ELECTRON_OVERRIDE_DIST_PATH. */
function electronPath(): string {
  try {
    return createRequire(import.meta.url)('electron') as string;
  } catch {
    throw new InputError(`Electron is not installed. Run "npm start" in ${PROJECT_FOLDER} to set it up.`);
  }
}

function windowArguments(
  files: string[],
  { exe, eventlog, sysroot, debugDir = [], source = [] }: InputOptions,
): string[] {
  return [
    PROJECT_FOLDER,
    // Chromium refuses to start its sandbox as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(exe ? [`--exe=${exe}`] : []),
    ...(eventlog ? [`--eventlog=${eventlog}`] : []),
    ...(sysroot ? [`--sysroot=${sysroot}`] : []),
    ...debugDir.map((folder) => `--debug-dir=${folder}`),
    ...source.map((folder) => `--source=${folder}`),
    ...files.map((file) => resolve(fileToOpen(file))),
  ];
}
