// A small stand-in for a checkout: the real scripts, among files and programs that a test makes up.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { root } from '../../bin/runtime.js';

export const OLD_NODE = `Object.defineProperty(process.versions, 'node', { value: '20.1.0' })`;

export function makeProject(files: Record<string, string>) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'stillframe project ')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ['bin', 'scripts']) cpSync(join(root, name), join(folder, name), { recursive: true });
  for (const [path, text] of Object.entries({ 'package.json': '{"type":"module"}', ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  }

  /** Runs a script with only the project's `path` folder on PATH, after evaluating `pretend`. */
  function run(args: string[], { pretend = '', env = {} } = {}) {
    // A link in a folder of its own would still lead the scripts to Node's real neighbours, such as npm.
    const isolate = `process.execPath = ${JSON.stringify(join(folder, 'path', 'node'))}`;
    const preload = `data:text/javascript,${encodeURIComponent(`${isolate};${pretend}`)}`;
    return spawnSync(process.execPath, ['--import', preload, ...args], {
      cwd: folder,
      env: { PATH: join(folder, 'path'), ...env },
      encoding: 'utf8',
    });
  }
  return { folder, run };
}

export const shell = (script: string) => `#!/bin/sh\n${script}\n`;
export const REAL_NODE = shell(`exec '${process.execPath}' "$@"`);
