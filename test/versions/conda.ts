// Runtimes from conda-forge, and cores of the programs that they run. It needs `micromamba` and `gcore`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const FOLDER = join(import.meta.dirname, '../../.runtime/versions');

/** The folder that has these packages, such as `python=3.12`. They are installed once. */
export function installed(name: string, ...packages: string[]) {
  const prefix = join(FOLDER, name);
  const options = ['--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  if (!existsSync(join(prefix, 'bin'))) execFileSync('micromamba', ['create', ...options, ...packages]);
  return prefix;
}

/** Runs a program in `folder` until it prints a line of JSON, which is `truth`, and then dumps it. */
export async function dumped(folder: string, program: string, args: string[] = [], env = {}) {
  const child = spawn(program, args, { cwd: folder, env, stdio: ['pipe', 'pipe', 'inherit'] });
  try {
    const [line] = await Promise.race([
      once(createInterface(child.stdout), 'line'),
      once(child, 'exit').then(([status]) => Promise.reject(new Error(`${program} ended with ${status}`))),
    ]);
    execFileSync('gcore', ['-o', 'core', String(child.pid)], { cwd: folder, stdio: 'ignore' });
    const file = join(folder, 'core');
    renameSync(`${file}.${child.pid}`, file);
    return { file, truth: JSON.parse(line) };
  } finally {
    child.kill('SIGKILL');
  }
}

/** A `t` marks a free-threaded build. */
export const PYTHONS = ['3.11', '3.12', '3.13', '3.14', '3.15', '3.13t', '3.14t'];

export const pythonFolder = (version: string) =>
  installed(
    `py${version}`,
    version.endsWith('t') ? `python-freethreading=${version.slice(0, -1)}` : `python=${version}`,
  );
