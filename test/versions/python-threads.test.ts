import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../fixtures/unpacked.ts';
import { ALL, analysed } from '../main/engine/traces.ts';
import { dumped, PYTHONS, pythonFolder } from './conda.ts';

const SCRIPT = join(import.meta.dirname, 'waits.py');

describe.each(PYTHONS)('Python %s', (version) => {
  let [trace, truth] = [];
  const named = (label) => trace.threads(ALL).rows.find((thread) => thread.label === label);
  const awaited = (label) => trace.wait(named(label).thread)?.waitsFor.map((other) => other.label);

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'stillframe-test-'));
    const dump = await dumped(folder, join(pythonFolder(version), 'bin/python'), [SCRIPT]);
    [trace, truth] = [await analysed({ file: dump.file }), dump.truth];
    return () => rmSync(folder, { recursive: true });
  });

  test('names its threads and tasks as it does itself', () => {
    const { native, task } = Object.groupBy(trace.threads(ALL).rows, ({ kind }) => kind);
    expect(Object.fromEntries(native.map(({ label, id }) => [label, id]))).toEqual(truth.threads);
    expect(task.map(({ label }) => label).sort()).toEqual(truth.tasks.sort());
  });

  test('finds the three deadlocks, and no other', () => {
    const deadlocks = trace.findings().filter(({ kind }) => kind === 'deadlock');
    expect(
      deadlocks.map(({ threads }) => threads.map((one) => trace.thread(one).label).sort()).sort(),
    ).toEqual([['lock-credit', 'lock-debit'], ['rlock-credit', 'rlock-debit'], ['twice']]);
    expect(trace.wait(named('lock-debit').thread).lockName.phrase).toBe('the lock `lock` of `Account`');
    expect(trace.wait(named('twice').thread).lockName.phrase).toBe('the lock `JOURNAL`');
  });

  test('says what the others wait for', () => {
    expect(['bare', 'idle', 'joiner'].map((label) => named(label).stateText)).toEqual([
      'waiting for a lock',
      'waiting on a condition',
      'waiting in a join',
    ]);
    expect([awaited('bare'), awaited('joiner')]).toEqual([[], ['idle']]);
    expect(['bare', 'timed'].map((label) => trace.isDeadlocked(named(label).thread))).toEqual([null, false]);
  });

  test('one of the two that spin has the GIL, if there is one', () => {
    const states = trace
      .threads(ALL)
      .rows.map(({ stateText }) => stateText)
      .filter((text) => text.includes('GIL'));
    expect(states.sort()).toEqual(
      version.endsWith('t') ? [] : ['running while holding the GIL', 'waiting for the GIL'],
    );
  });

  test('a task has its chain of awaits', () => {
    const frames = trace.frames({ thread: named('handler').thread, ...ALL }).rows;
    expect(frames.map(({ name }) => name)).toEqual(['Event.wait', 'rows', 'fetch', 'handle']);
    expect(['handler', 'consumer'].map((label) => named(label).stateText)).toEqual([
      'awaiting an event',
      'awaiting an item of a queue',
    ]);
    expect(trace.locals(named('handler').thread).rows.map(({ label }) => label)).toContain('ready');
    expect(awaited('follower')).toEqual(['handler']);
  });
});

test.each(['3.13', '3.15'])('Python %s has frames without its file', async (version) => {
  const [{ folder }, prefix] = [scratch(), pythonFolder(version)];
  const copy = join(folder, 'bin', `python${version}`);
  mkdirSync(join(folder, 'bin'));
  copyFileSync(join(prefix, 'bin/python'), copy);
  const { file } = await dumped(folder, copy, [SCRIPT], {
    PYTHONHOME: prefix,
    LD_LIBRARY_PATH: join(prefix, 'lib'),
  });
  rmSync(copy);
  const trace = await analysed({ file });
  const names = trace
    .threads(ALL)
    .rows.flatMap(({ thread }) => trace.frames({ thread, ...ALL }).rows.map(({ name }) => name));
  expect(trace.modules()[0].status).not.toBe('found');
  expect(names.filter((name) => name === 'transfer')).toHaveLength(4);
});
