import fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { STAGES } from '../../../shared/input/ingest.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { unpacked } from '../../fixtures/unpacked.ts';
import { json, MAIN } from '../cli/run.ts';
import { open, run, SESSIONS, sessionsIn, setting, SLOW } from './setting.ts';

const DYING = join(import.meta.dirname, 'dying.ts');
const onUnix = test.skipIf(process.platform === 'win32');
const pack = (file: string) => fs.writeFileSync(file, gzipSync(fs.readFileSync(file), { level: 1 }));
const notesOn = (file: string) => json('note', 'list', file).notes.map(({ text }) => text);

function expectOneMessage({ status, stdout, stderr }, message: RegExp) {
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr.trim()).not.toContain('\n');
}

onUnix(
  'killed while unpacking and while storing each stage, an analysis goes on to the right answer',
  SLOW,
  async () => {
    const { file, stored } = setting();
    pack(file);
    let deaths = 0;
    while ((await run(process.execPath, [DYING, file, 'SIGKILL'])).signal) deaths++;
    expect(deaths).toBe(1 + STAGES.length);
    expect(await sessionsIn(file)).toBe(SESSIONS);
    expect([...stored('.partial'), ...stored('-journal')]).toEqual([]);
  },
);

onUnix('Ctrl-C ends the process, and at once removes what is half unpacked', async () => {
  const { file, stored } = setting();
  pack(file);
  expect(await run(process.execPath, [DYING, file, 'SIGINT'])).toMatchObject({
    signal: 'SIGINT',
    stderr: '',
  });
  expect(stored()).toEqual([]);
  expect(await run(process.execPath, [DYING, file, 'SIGINT'])).toMatchObject({
    signal: 'SIGINT',
    stderr: '',
  });
  expect(await sessionsIn(file)).toBe(SESSIONS);
});

test('copies that start together on one compressed input all answer, and store it once', async () => {
  const { file, stored } = setting();
  pack(file);
  const runs = await Promise.all([1, 2, 3].map(() => run(process.execPath, [MAIN, 'heap', file, '--json'])));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(3).fill([0, '']));
  expect(new Set(runs.map(({ stdout }) => stdout)).size).toBe(1);
  expect(['.sqlite', '.unpacked', '.partial'].map((ending) => stored(ending).length)).toEqual([1, 1, 0]);
  expect(await sessionsIn(file)).toBe(SESSIONS);
});

// A limit on the size of files makes writes fail as a full disk does, and needs no privileges.
onUnix.each([false, true])(
  'a full disk gives one message and loses nothing (compressed: %s)',
  async (packed) => {
    const { file, stored } = setting();
    json('note', 'add', file, 'Kept');
    if (packed) pack(file);
    const limited = ['-c', 'ulimit -f 1000; exec "$@"', 'sh', process.execPath, MAIN, 'heap', file];
    expectOneMessage(await run('sh', limited), /Free some space.*STILLFRAME_HOME/);
    expect(stored('.partial')).toEqual([]);
    expect(await sessionsIn(file)).toBe(SESSIONS);
    expect(notesOn(file)).toEqual(['Kept']);
  },
);

onUnix('a read-only library answers what it holds, and says what to do about the rest', async ({ skip }) => {
  const { folder, home, file, stored, write } = setting();
  // No folder is read-only to root.
  const user = process.getuid!() === 0 ? { uid: 65534, gid: 65534 } : {};
  const command = (...args: string[]) => run(process.execPath, [MAIN, ...args], user);
  if ((await command('--version').catch(() => null))?.status !== 0) skip('Only root can read this checkout.');
  const others = [write('plain', 'main;work 3\n'), write('packed', gzipSync('main;work 3\n'))];
  if (user.uid) fs.chownSync(folder, user.uid, user.gid);
  const before = await command('heap', file, '--json');
  const folders = [folder, home, join(home, 'traces'), join(home, 'in-use')];
  for (const path of [...stored(), ...folders]) fs.chmodSync(path, 0o500);
  try {
    expect(await command('heap', file, '--json')).toEqual({ ...before, status: 0 });
    for (const other of others) expectOneMessage(await command('top', other), /a folder that you may write/);
  } finally {
    for (const path of folders) fs.chmodSync(path, 0o700);
  }
});

describe('a file', () => {
  const rewrite = (file: string) =>
    fs.writeFileSync(file, fs.readFileSync(ghcFixture('faults/growth-after').request.file));
  const afterThreads = (action: () => void) => ({ onStage: (_, stage) => stage === 'threads' && action() });
  const firstSession = (trace) => trace.object(trace.objects({ offset: 0, limit: 1 }).rows[0].object);

  test('that is overwritten during its analysis is refused, and then opens as it now is', async () => {
    const { file } = setting();
    await expect(
      ingest(
        { file },
        afterThreads(() => rewrite(file)),
      ),
    ).rejects.toThrow('has changed');
    expect(await sessionsIn(file)).toBe(7000);
  });

  onUnix('that is deleted during its analysis is analysed to the end', async () => {
    const { file } = setting();
    const stages = [];
    await ingest({ file }, { onStage: (_, stage) => (stages.push(stage), fs.rmSync(file, { force: true })) });
    expect(stages).toEqual(STAGES);
  });

  test('that only grows, as a running program’s log does, is analysed as it was', async () => {
    const file = setting().write('log', unpacked('eventlog/cost-centres.hp'));
    await expect(
      ingest(
        { file },
        afterThreads(() => fs.appendFileSync(file, 'BEGIN')),
      ),
    ).resolves.toBeTruthy();
  });

  test.each([
    ['changes', rewrite, true, 'has changed'],
    ['vanishes', fs.rmSync, false, 'no such file'],
  ])(
    'that %s while open keeps its analysis, and shows no wrong values',
    async (_, action, wasRead, cause) => {
      const { file } = setting();
      const trace = await open(file);
      if (wasRead) expect(firstSession(trace).note).toBeNull();
      action(file);
      expect(firstSession(trace).note).toContain(cause);
      expect(trace.findTypes('Session')[0].count).toBe(SESSIONS);
      trace.close();
    },
  );
});

test.each([
  ['cut short', (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  ['emptied', () => ''],
  ['zeroed', (bytes: Buffer) => bytes.fill(0)],
  ['zeroed after its start', (bytes: Buffer) => bytes.fill(0, Math.min(bytes.length, 2 ** 16))],
])('with every file of the library %s, the analysis is redone', async (_, damage) => {
  const { file, stored } = setting();
  pack(file);
  await ingest({ file });
  for (const path of stored()) fs.writeFileSync(path, damage(fs.readFileSync(path)));
  expect(await sessionsIn(file)).toBe(SESSIONS);
});
