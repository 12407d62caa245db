import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** The process's /proc/PID/smaps, as it was during the dump. */
export const SMAPS = 'smaps';
const CORE_NAME = /^core\.\d+$/;
const DUMP_NAME = /(?:^|[._-])core(?:[._-]|$)|\.dmp\b/;

export function coreName(pid: number): string {
  return `core.${pid}`;
}

/** The folder of a capture stands for its core. Any other path stands for itself. */
export function fileToOpen(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const cores = readdirSync(path).filter((name) => CORE_NAME.test(name));
  return cores.length === 1 ? join(path, cores[0]) : path;
}

/** Whether it stands for its one `core.PID`. Not every capture has `smaps`, and another folder may hold more dumps. */
export function isCapture(folder: string): boolean {
  if (fileToOpen(folder) === folder) return false;
  const names = readdirSync(folder);
  return names.includes(SMAPS) || names.filter((name) => DUMP_NAME.test(name)).length === 1;
}

/** The anonymous resident memory that the kernel counted, if the core is in the folder of its capture. */
export function capturedResident(core: string): number | null {
  try {
    const smaps = join(dirname(core), SMAPS);
    if (!CORE_NAME.test(basename(core)) || fileToOpen(dirname(core)) !== core || !statSync(smaps).isFile())
      return null;
    const sizes = [...readFileSync(smaps, 'utf8').matchAll(/^Anonymous: +(\d+) kB$/gm)];
    return sizes.length > 0 ? sizes.reduce((sum, [, size]) => sum + 1024 * Number(size), 0) : null;
  } catch {
    return null;
  }
}
