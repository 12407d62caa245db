import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { onTestFinished } from 'vitest';

const YAMA = '/proc/sys/kernel/yama/ptrace_scope';
const mayTrace =
  process.getuid?.() === 0 || !fs.existsSync(YAMA) || Number(fs.readFileSync(YAMA, 'utf8')) === 0;

export const canCapture =
  process.platform === 'linux' && mayTrace && spawnSync('gdb', ['--version']).status === 0;

/** Runs a copy of `cat` at `path`. `echoes` proves that it still runs. */
export async function startCat(path: string) {
  fs.copyFileSync('/bin/cat', path);
  const child = spawn(path, { env: {}, argv0: 'cat' });
  onTestFinished(() => void child.kill('SIGKILL'));
  async function echoes(word: string) {
    child.stdin.write(word);
    return String(await once(child.stdout, 'data')) === word;
  }
  await echoes('ready');
  const status = () => fs.readFileSync(`/proc/${child.pid}/status`, 'utf8');
  return { pid: child.pid!, child, echoes, status };
}
