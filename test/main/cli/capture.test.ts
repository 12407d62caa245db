import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { canCapture, startCat } from '../engine/capture/running.ts';
import { ROOT, json, scratchFolder, stillframe } from './run.ts';

const SHOP = join(ROOT, 'assets/sample/shop');
/** The sample needs glibc 2.38 and a few libraries. */
const sampleRuns = canCapture && !spawnSync('ldd', [SHOP]).output.join('').includes('not found');

describe.runIf(process.platform === 'linux')('a refusal is one message, and makes no folder', () => {
  function expectRefusal(pid: number, message: RegExp, env = {}) {
    const out = join(scratchFolder(), 'out');
    const { status, stdout, stderr } = stillframe(['capture', String(pid), '-o', out], env);
    expect(stderr.split('\n')).toEqual([expect.stringMatching(message), '']);
    expect([status, stdout, fs.existsSync(out)]).toEqual([1, '', false]);
  }

  test('no such process', () => expectRefusal(99_999_999, /^process 99999999: there is no such process/));
  test('no gcore', async () => {
    const { pid } = await startCat(join(scratchFolder(), 'cat'));
    expectRefusal(pid, /gcore is missing.*gdb/, { PATH: scratchFolder() });
  });
});

test.runIf(canCapture)('it says first that the process will pause, and then where the core is', async () => {
  const scratch = scratchFolder();
  const { pid, echoes } = await startCat(join(scratch, 'cat'));
  const { stderr } = stillframe(['capture', String(pid), '-o', join(scratch, 'out')]);
  const [first, second, third] = stderr.split('\n');
  expect(first).toContain(`Process ${pid} (cat) will pause`);
  expect(second).toContain(`Saved ${join(scratch, 'out', `core.${pid}`)}`);
  expect(third).toMatch(/was paused for about [\d.]+ m?s\./);
  expect(await echoes('still here')).toBe(true);
});

test.runIf(sampleRuns)('a Haskell process is summarised, and its folder opens with no options', async () => {
  const scratch = scratchFolder();
  const [exe, out] = [join(scratch, 'shop'), join(scratch, 'out')];
  fs.writeFileSync(exe, fs.readFileSync(SHOP), { mode: 0o700 });
  const shop = spawn(exe, { env: {} });
  onTestFinished(() => void shop.kill('SIGKILL'));
  await once(shop.stdout, 'data');
  fs.rmSync(exe);
  const kinds = ({ findings }) => findings.map(({ kind }) => kind);
  expect(kinds(json('capture', String(shop.pid), '-o', out))).toEqual(['deadlock', 'leak', 'leak']);
  expect(kinds(json('summary', out))).toEqual(['deadlock', 'leak', 'leak']);
});
