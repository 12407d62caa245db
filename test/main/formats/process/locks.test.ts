// The expected waits are those that the source of hang.c gives each role. No library's file is at hand.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { activityOf } from '../../../../shared/text/native-states.ts';
import { lockFixture } from '../../../fixtures/locks.ts';
import { text } from '../../cli/run.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { importers } from '../importers.ts';
import { readsOrRefuses } from './damage.ts';

/** What it waits in, for whom, the lock's variable, and whether it is deadlocked. */
const ON_LOCKS = {
  teller: ['mutex', 'other_teller', 'accounts[2].lock', true],
  other_teller: ['mutex', 'teller', 'accounts[1].lock', true],
  auditor: ['mutex', 'other_teller', 'accounts[2].lock', true],
  twice: ['mutex', 'twice', 'again', true],
  parent: ['join', 'child', 'join', true],
  child: ['mutex', 'parent', 'joined_lock', true],
  writer: ['mutex', 'reader', 'inherits', true],
  reader: ['rwlock', 'writer', 'cache->lock', true],
  behind_reader: ['rwlock', null, 'table', null],
  patient: ['mutex', 'impatient', 'timed_b', false],
  impatient: ['mutex', 'patient', 'timed_a', false],
  idler: ['condition', null, 'filled', null],
  counter: ['semaphore', null, 'slots', null],
};
const ON_X86 = {
  ...ON_LOCKS,
  stranded: ['mutex', null, 'left_locked', true],
  clerk: ['mutex', 'sleeper', 'journal', false],
  robust_clerk: ['mutex', 'sleeper', 'robust', false],
  behind_writer: ['rwlock', 'sleeper', 'rewritten', false],
  main: ['join', 'spinner', 'join', false],
  // Only the name of its function would say that it is a barrier.
  gatherer: ['futex', null, null, null],
  sleeper: ['sleep', null, null, false],
  epoller: ['poll', null, null, false],
  poller: ['poll', null, null, false],
  piper: ['read', null, null, false],
  acceptor: ['accept', null, null, false],
  spinner: ['running', null, null, false],
};

function waitsOf(trace, ids: Record<string, string>) {
  const roleOf = (thread) => Object.keys(ids).find((role) => ids[role] === thread?.id) ?? null;
  return Object.fromEntries(
    trace.threads(ALL).rows.map((thread) => {
      const wait = trace.wait(thread.thread);
      const name = wait?.lockName?.short ?? null;
      return [
        roleOf(thread),
        [activityOf(thread), roleOf(wait?.waitsFor[0]), name, trace.isDeadlocked(thread.thread)],
      ];
    }),
  );
}

test.each(['kernel', 'container'] as const)(
  'each thread of the %s core waits as its source says',
  async (name) => {
    const { request, ids } = lockFixture(name);
    expect(waitsOf(await analysed(request), ids)).toEqual(ON_X86);
  },
);

test('on AArch64, what needs the code or a thread pointer stays unknown', async () => {
  const { request, ids } = lockFixture('arm');
  expect(waitsOf(await analysed(request), ids)).toMatchObject({
    ...ON_LOCKS,
    stranded: ['mutex', null, 'left_locked', null],
    clerk: ['mutex', 'sleeper', 'journal', null],
    sleeper: [null, null, null, null],
    spinner: ['running', null, null, false],
  });
});

test('each cycle is a finding, and so is the lock of the thread that left', async () => {
  const { request, ids } = lockFixture('kernel');
  const trace = await analysed(request);
  const deadlocks = trace.findings().filter(({ kind }) => kind === 'deadlock');
  const members = deadlocks.map(({ threads }) => new Set(threads.map((thread) => trace.thread(thread).id)));
  const faults = [
    ['teller', 'other_teller', 'auditor'],
    ['twice'],
    ['parent', 'child'],
    ['writer', 'reader'],
    ['stranded'],
  ];
  expect(new Set(members)).toEqual(new Set(faults.map((roles) => new Set(roles.map((role) => ids[role])))));
  expect(deadlocks.at(-1).title).toBe(`Thread ${ids.stranded} waits for a lock whose holder is gone.`);
  expect(trace.info().notExamined[0].reason).toContain(
    '1 native thread waits for a lock whose holder is not known',
  );
});

test('ids that cannot be translated prove no deadlock', async () => {
  const { request, core, write } = lockFixture('container');
  // Takes away the constant by which glibc's record of each thread is known.
  const mark = Buffer.from('e0ffffffffffffff', 'hex');
  for (let at = core.indexOf(mark); at >= 0; at = core.indexOf(mark, at + 8)) core.fill(0, at, at + 8);
  const trace = await analysed({ ...request, file: write('untranslated', core) });
  expect(trace.findings().filter(({ kind }) => kind === 'deadlock')).toEqual([]);
  const onMutexes = trace.threads(ALL).rows.filter((thread) => activityOf(thread) === 'mutex');
  expect(onMutexes.map(({ thread }) => trace.wait(thread).whyUnknown)).toContainEqual(
    expect.stringContaining('another PID namespace'),
  );
});

test('saved names are shown, and an export keeps the deadlocks but not the private names', async () => {
  const { request, write, folder, ids } = lockFixture('kernel');
  write('core.threads', Buffer.from(JSON.stringify({ [ids.child]: 'ann@corp.com', [ids.twice]: 7 })));
  const trace = await analysed(request);
  expect(trace.threads(ALL).rows.flatMap(({ label }) => label ?? [])).toEqual(['ann@corp.com']);
  expect(JSON.stringify(trace.findings())).toContain('ann@corp.com');

  const [file, page] = [join(folder, 'out.stillframe'), join(folder, 'out.speedscope.json')];
  for (const out of [file, page])
    text('export', request.file, '--exe', request.exe, '--sysroot', folder, '-o', out);
  const shared = await analysed({ file });
  expect(waitsOf(shared, ids)).toEqual(ON_X86);
  const threads = shared.threads(ALL).rows;
  const said = [shared.findings(), threads, threads.map(({ thread }) => shared.wait(thread))];
  expect(JSON.stringify(said) + readFileSync(page, 'utf8')).not.toContain('ann@');
});

test('damaged locks are read or refused', async () => {
  const { request, core, write } = lockFixture('kernel');
  // The notes and the program's variables come first.
  const place = fc.nat(Math.min(core.length - 1, 400_000));
  const outcomes = await readsOrRefuses(importers['elf-core'], core, place, request, write, 20);
  expect([...outcomes].filter((one) => one !== 'read' && one !== 'InputError')).toEqual([]);
});

async function heldWaits() {
  const { request, ids } = lockFixture('held');
  const trace = await analysed(request);
  const waitOf = (role: string) =>
    trace.wait(trace.threads(ALL).rows.find(({ id }) => id === ids[role]).thread);
  return { trace, ids, waitOf, request };
}

test('a condition has the address that the program printed, whichever of its words is awaited', async () => {
  const { ids, waitOf } = await heldWaits();
  for (const role of ['first', 'second', 'holder'])
    expect(waitOf(role)).toMatchObject({ lock: { id: ids.filled }, lockName: { short: 'pool->filled' } });
  expect(waitOf('counter')).toMatchObject({ lock: { id: ids.slots }, lockName: { short: 'pool->slots' } });
});

test('a condition that no variable leads to has no address', async () => {
  const { waitOf, request } = await heldWaits();
  expect(waitOf('loner')).toMatchObject({ lock: { name: 'condition', id: null }, lockName: null });
  expect(text('stacks', request.file, '--exe', request.exe, '--sysroot', request.sysroot)).toMatch(
    /aiting for a condition; who must act/,
  );
});

test('one thread behind a holder that sleeps on a condition is a finding, but no deadlock', async () => {
  const { trace, ids } = await heldWaits();
  expect(trace.findings()).toMatchObject([
    {
      kind: 'contention',
      title: `Thread ${ids.stuck} is held up by thread ${ids.holder}.`,
      text: expect.stringMatching(/on a condition.*keeps the mutex `pool->stats`.*no timeout/),
    },
  ]);
});

test('a lambda is called one, and another class without a name is not', async () => {
  const { request } = lockFixture('held');
  const stacks = text('stacks', request.file, '--exe', request.exe, '--sysroot', request.sysroot);
  expect(stacks).toMatch(/main::\{lambda\}::operator\(\) +held\.cpp:36/);
  expect(stacks).toMatch(/main::\{unnamed\}::operator\(\) +held\.cpp:40/);
});
