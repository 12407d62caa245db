import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

export const ROOT = join(import.meta.dirname, '../../..');
export const MAIN = join(ROOT, 'main/cli/main.ts');
export const SAMPLE = join(ROOT, 'assets/sample/shop.core.zst');

export function stillframe(args: string[], env: NodeJS.ProcessEnv = {}) {
  return spawnSync(process.execPath, [MAIN, ...args], {
    cwd: ROOT,
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

export function text(...args: string[]) {
  const { status, stdout, stderr } = stillframe(args);
  expect(status, stderr).toBe(0);
  return stdout;
}

export function json(...args: string[]) {
  return JSON.parse(text(...args, '--json'));
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'stillframe-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
