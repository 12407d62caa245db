// Starts the user's editor at a place in a file. No shell is involved, and the file is never "opened"
// by the system, which might run it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { access, constants } from 'node:fs/promises';
import { basename, delimiter, isAbsolute, join, parse } from 'node:path';
import type { FilePosition } from '../../shared/desktop/commands.ts';

type Spelling = (position: FilePosition) => string[];

const joined: Spelling = ({ path, line, column }) => [`${path}:${line}:${column}`];
const goTo: Spelling = (position) => ['--goto', ...joined(position)];
const flags: Spelling = ({ path, line, column }) => ['--line', `${line}`, '--column', `${column}`, path];
const vim: Spelling = ({ path, line, column }) => [`+call setcursorcharpos(${line}, ${column})`, path];
const emacs: Spelling = ({ path, line, column }) => [`+${line}:${column}`, path];

/** In order of preference. */
const KNOWN_EDITORS = new Map<string, Spelling>([
  ['code', goTo],
  ['codium', goTo],
  ['vscodium', goTo],
  ['zed', joined],
  ['subl', joined],
  ['idea', flags],
  ['idea64', flags],
  ['kate', flags],
  ['gvim', vim],
  ['mvim', vim],
  ['emacsclient', (position) => ['--no-wait', '--alternate-editor=emacs', ...emacs(position)]],
  ['emacs', emacs],
]);

/** An editor that is not known is given the file alone. */
export function editorArguments(program: string, position: FilePosition): string[] {
  const { path, line, column } = position;
  if (!isAbsolute(path) || !Number.isInteger(line) || !Number.isInteger(column)) {
    throw new Error('That is not a place in a file.');
  }
  return KNOWN_EDITORS.get(parse(program).name.toLowerCase())?.(position) ?? [path];
}

/** An app started from the Finder has none of these on its PATH. */
const MAC_FOLDERS = ['/usr/local/bin', '/opt/homebrew/bin'];

function placesOf(name: string, folders: string[], platform: NodeJS.Platform): string[] {
  if (platform === 'darwin') return [...folders, ...MAC_FOLDERS].map((folder) => join(folder, name));
  if (platform !== 'win32') return folders.map((folder) => join(folder, name));
  // VS Code puts only a script on PATH, which would need a shell. Its program is one folder up.
  return folders.flatMap((folder) => [
    join(folder, `${name}.exe`),
    ...(basename(folder) === 'bin' && KNOWN_EDITORS.get(name) === goTo
      ? [join(folder, '..', `${name}.exe`)]
      : []),
  ]);
}

export async function findEditor(
  searchPath: string,
  platform = process.platform,
): Promise<string | undefined> {
  const folders = searchPath.split(delimiter).filter(isAbsolute);
  for (const name of KNOWN_EDITORS.keys()) {
    for (const program of placesOf(name, folders, platform)) {
      if (await isExecutable(program)) return program;
    }
  }
  return undefined;
}

export async function startEditor(program: string, position: FilePosition): Promise<void> {
  const child = spawn(program, editorArguments(program, position), { detached: true, stdio: 'ignore' });
  child.unref();
  await once(child, 'spawn');
}

function isExecutable(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(
    () => true,
    () => false,
  );
}
