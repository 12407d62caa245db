import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export function coreName(pid: number): string {
  return `core.${pid}`;
}

/** The folder of a capture stands for its core. Any other path stands for itself. */
export function fileToOpen(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const cores = readdirSync(path).filter((name) => /^core\.\d+$/.test(name));
  return cores.length === 1 ? join(path, cores[0]) : path;
}
