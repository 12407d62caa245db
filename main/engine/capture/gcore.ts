// Runs gdb's gcore command. The script of that name takes no options for gdb, and hides its failures.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { InputError, unlessDamaged } from '../../../shared/input/problems.ts';
import { ptraceRefusal, readSmaps, readThreadNames } from './live-process.ts';

const SETTINGS = [
  'set auto-load off',
  // A dump needs no symbols, and loading them would lengthen the pause.
  'set auto-solib-add off',
  'set sysroot /dev/null',
  // gdb would otherwise write one into the dynamic loader.
  'set may-insert-breakpoints off',
];

/** gdb echoes these as it goes. */
const MARKS = { attaching: '@attaching', attached: '@attached', detached: '@detached' };

export interface Dump {
  /** In nanoseconds, from before gdb attached until it had let go. */
  paused: number;
  /** Empty if it could not be read. */
  smaps: string;
  threadNames: Record<string, string>;
}

async function follow(pid: number, output: Readable): Promise<Dump & { isSaved: boolean }> {
  const seen = { paused: 0, smaps: '', threadNames: {}, isSaved: false };
  let start = performance.now();
  for await (const line of createInterface({ input: output })) {
    if (line === MARKS.attaching) start = performance.now();
    else if (line === MARKS.attached) {
      seen.smaps = unlessDamaged(() => readSmaps(pid)) ?? '';
      seen.threadNames = readThreadNames(pid);
    } else if (line === MARKS.detached) seen.paused = Math.round((performance.now() - start) * 1e6);
    else seen.isSaved ||= line.includes('Saved corefile');
  }
  return seen;
}

export function requireGcore(): void {
  if (spawnSync('gdb', ['--version']).status === 0) return;
  throw new InputError(
    'gcore is missing. It is part of gdb: install that ("apt install gdb") here, not in a container.',
  );
}

/** Writes `name`, which must be one plain word, in `folder`. Settles only once the process has been let go. */
export async function gcore(pid: number, folder: string, name: string, signal: AbortSignal): Promise<Dump> {
  signal.throwIfAborted();
  const echo = (mark: string): string => `echo \\n${mark}\\n`;
  const commands = [
    echo(MARKS.attaching),
    `attach ${pid}`,
    echo(MARKS.attached),
    `gcore ${name}`,
    'detach',
    echo(MARKS.detached),
  ];
  const options = [
    ...['--nx', '--batch', '--readnever'],
    ...SETTINGS.flatMap((setting) => ['-iex', setting]),
    ...commands.flatMap((command) => ['-ex', command]),
  ];
  const gdb = spawn('gdb', options, {
    cwd: folder,
    env: { ...process.env, LC_ALL: 'C', DEBUGINFOD_URLS: '' },
    stdio: ['ignore', 'pipe', 'pipe'],
    // Away from the terminal's Ctrl-C, which gdb could pass on to the process.
    detached: true,
  });
  // On SIGTERM gdb detaches properly. SIGKILL could leave threads stopped.
  const stop = (): boolean => gdb.kill('SIGTERM');
  signal.addEventListener('abort', stop);
  const [{ isSaved, ...dump }, errors] = await Promise.all([
    follow(pid, gdb.stdout),
    text(gdb.stderr),
    once(gdb, 'close'),
  ]);
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();

  if (/ptrace: (Operation not permitted|Permission denied)/.test(errors)) throw ptraceRefusal(pid);
  if (errors.includes('ptrace: No such process')) throw new InputError('it ended before it could be dumped.');
  if (/No space left|quota exceeded/.test(errors))
    throw new InputError('the disk filled up. Use -o to write to a larger one.');
  // gdb reports a core as saved even when part of it could not be written.
  const failure = /Failed to write.*|Can't create a corefile.*/.exec(errors)?.[0];
  if (failure !== undefined || !isSaved)
    throw new InputError(
      `gcore failed: ${failure ?? (errors.trim().split('\n').at(-1) || 'gdb ended early.')}`,
    );
  return dump;
}
