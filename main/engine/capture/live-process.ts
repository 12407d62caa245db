// What /proc says about a running process, and why it might not be dumped.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { InputError, unlessDamaged } from '../../../shared/input/problems.ts';

const YAMA = '/proc/sys/kernel/yama/ptrace_scope';
const DELETED = / \(deleted\)$/;

/** A file that has code mapped from it. */
export interface MappedFile {
  /** As the core will record it. Untrusted. */
  path: string;
  /** It was deleted or replaced since, so the path no longer leads to it. */
  deleted: boolean;
  /** One of its mappings, as /proc/PID/map_files names it. */
  range: string;
}

export interface LiveProcess {
  pid: number;
  /** Untrusted. */
  name: string;
  /** About how large its core will be. */
  memoryBytes: number;
  files: MappedFile[];
}

function fieldOf(text: string, name: string): string {
  return new RegExp(`^${name}:\\s*(.*)$`, 'm').exec(text)?.[1] ?? '';
}

/** gcore writes the whole of a mapping that has no file or was written to, unless it is marked "do not dump". */
function isDumped(mapping: string): boolean {
  const inode = mapping.split(' ', 5)[4];
  const written = ['Anonymous', 'Swap'].some((name) => parseInt(fieldOf(mapping, name)) > 0);
  return (inode === '0' || written) && !/\bdd\b/.test(fieldOf(mapping, 'VmFlags'));
}

export function parseMappings(smaps: string): Pick<LiveProcess, 'memoryBytes' | 'files'> {
  const files = new Map<string, MappedFile>();
  let memoryBytes = 0;
  for (const mapping of smaps.split(/\n(?=[\da-f]+-)/)) {
    if (isDumped(mapping)) memoryBytes += 1024 * parseInt(fieldOf(mapping, 'Size'));
    const code = /^0*([\da-f]+)-0*([\da-f]+) ..x. \S+ \S+ \d+ +(\/[^\n]*)/.exec(mapping);
    if (!code) continue;
    const [, start, end, name] = code;
    files.set(name, {
      path: name.replace(DELETED, ''),
      deleted: DELETED.test(name),
      range: `${start}-${end}`,
    });
  }
  return { memoryBytes, files: [...files.values()] };
}

function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EACCES' || code === 'EPERM') throw ptraceRefusal(pid);
    if (code !== 'ENOENT' && code !== 'ESRCH') throw error;
    throw new InputError(
      'there is no such process. For one in a container, give the PID that the host shows.',
    );
  }
}

export const readSmaps = (pid: number): string => readProc(pid, 'smaps');

/** By thread id. A thread that was given no name has the process's, which would tell nothing. */
export function readThreadNames(pid: number): Record<string, string> {
  const nameOf = (file: string): string => unlessDamaged(() => readProc(pid, file).replace(/\n$/, '')) ?? '';
  const own = nameOf('comm');
  try {
    const names = readdirSync(`/proc/${pid}/task`).map((id) => [id, nameOf(`task/${id}/comm`)] as const);
    return Object.fromEntries(names.filter(([, name]) => name !== own && name !== ''));
  } catch {
    return {};
  }
}

export function readProcess(pid: number): LiveProcess {
  if (process.platform !== 'linux') {
    throw new InputError('capturing works only on Linux. Capture there, and open the folder here.');
  }
  const status = readProc(pid, 'status');
  const [leader, tracer] = [fieldOf(status, 'Tgid'), fieldOf(status, 'TracerPid')];
  if (Number(leader) !== pid) throw new InputError(`that is one thread of a process. Capture ${leader}.`);
  if (Number(tracer) > 0) {
    throw new InputError(`process ${tracer} is already tracing it. End that debugger or strace first.`);
  }
  const smaps = readSmaps(pid);
  if (smaps === '') throw new InputError('it has no memory to dump: it has ended, or is part of the kernel.');
  return { pid, name: fieldOf(status, 'Name'), ...parseMappings(smaps) };
}

/** The likeliest reason why the kernel refused. */
export function ptraceRefusal(pid: number): InputError {
  const status = `/proc/${pid}/status`;
  const reason = refusalReason({
    user: process.geteuid?.() ?? 0,
    owner: existsSync(status) ? parseInt(fieldOf(readFileSync(status, 'utf8'), 'Uid')) : null,
    yamaScope: existsSync(YAMA) ? Number(readFileSync(YAMA, 'utf8')) : 0,
  });
  return new InputError(`ptrace is not permitted: ${reason}`);
}

export function refusalReason(facts: { user: number; owner: number | null; yamaScope: number }): string {
  const { user, owner, yamaScope } = facts;
  const yama = `kernel.yama.ptrace_scope is ${yamaScope}`;
  if (yamaScope === 3) return `${yama}, which forbids it to everyone until the machine restarts.`;
  if (user === 0)
    return 'even root is refused here. Capture from the host, or give this container the SYS_PTRACE capability.';
  if (owner !== user)
    return `the process belongs to another user. Run this ${yamaScope > 0 ? '' : 'as that user, or '}with sudo.`;
  if (yamaScope > 0) return `${yama}, which forbids it even for your own processes. Run this with sudo.`;
  return 'the process is marked as not dumpable, or a security policy protects it. Run this with sudo.';
}
