import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** The process's /proc/PID/smaps, as it was during the dump. */
export const SMAPS = 'smaps';
const CORE_NAME = /^core\.\d+$/;

export function coreName(pid: number): string {
  return `core.${pid}`;
}

/** The folder of a capture stands for its core. Any other path stands for itself. */
export function fileToOpen(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const cores = readdirSync(path).filter((name) => CORE_NAME.test(name));
  return cores.length === 1 ? join(path, cores[0]) : path;
}

/** Whether `capture` made it. Any other folder may hold more dumps than its one `core.PID`. */
export function isCapture(folder: string): boolean {
  return existsSync(join(folder, SMAPS)) && fileToOpen(folder) !== folder;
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
