// Programs of Debian 13 or later, in the root that DEBIAN_ROOT names or on this machine.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';

export const DEBIAN = resolve(process.env.DEBIAN_ROOT ?? '/');

export const isInDebian = (path: string) => existsSync(join(DEBIAN, path));

/** The command that runs a program of the root, in a folder of the root. Both keep their process id. */
export const inDebian = (folder: string, ...command: string[]) => [
  ...(DEBIAN === '/' ? [] : ['/usr/sbin/chroot', DEBIAN]),
  ...[
    '/usr/bin/env',
    '-i',
    '-C',
    `/${relative(DEBIAN, folder)}`,
    'PATH=/usr/bin',
    'LC_ALL=C.UTF-8',
    ...command,
  ],
];

/** Lends a folder that the root's programs can see, with one file in it. */
export async function withFolder(name: string, content: string, use: (folder: string) => unknown) {
  const folder = mkdtempSync(join(DEBIAN, 'tmp/bench-'));
  try {
    writeFileSync(join(folder, name), content);
    await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
