// Where to find a Node and an Electron that work. Plain JavaScript, because it must run on an old Node too.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const NODE_VERSION = 24;

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Set-up fills these folders only where the machine's own Node, or Electron's own download, will not do. */
export const privateNode = join(root, '.runtime', 'node');
export const privateElectron = join(root, '.runtime', 'electron');

/**
 * A Node that is recent enough: this one if possible. SQLite's binding crashes an older one outright.
 * @returns {string | undefined}
 */
export function findNode() {
  if (parseInt(process.versions.node) >= NODE_VERSION) return process.execPath;
  const node = join(privateNode, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  return existsSync(node) ? node : undefined;
}

/** Points the `electron` package, here and in child processes, at the private Electron if there is one. */
export function selectElectron() {
  if (existsSync(privateElectron)) process.env.ELECTRON_OVERRIDE_DIST_PATH ||= privateElectron;
}
