import path from 'node:path';
import { expect, test } from 'vitest';
import { distinctPlaces, isWrapper } from '../../../../main/analysis/findings/cycle-places.ts';
import { findStuckThreads } from '../../../../main/analysis/findings/stuck-threads.ts';
import { threadPlace } from '../../../../main/analysis/findings/thread-places.ts';
import { NO_STACK } from '../../../../main/models/stacks.ts';
import { RUNTIME_RULES } from '../../../../main/runtimes/runtimes.ts';
import { analysed, SAMPLE } from '../../engine/traces.ts';

const STALLS = { file: path.join(import.meta.dirname, '../../../fixtures/hprof/stalls/stalls.hprof.zst') };

test('Java’s waits without owners are reported at their lines, and idle or timed ones are not', async () => {
  const trace = await analysed(STALLS);
  const found = trace
    .findings()
    .filter(({ threadClaims }) => threadClaims)
    .map(({ threads, title, location }) => [
      [...new Set(threads.map((one) => trace.thread(one).label))].join(),
      [title, location.line],
    ]);
  // The lines are those of Stalls.java.
  expect(Object.fromEntries(found)).toEqual({
    'count,sell': [expect.stringContaining('may be deadlocked'), 11],
    gate: [expect.stringMatching(/^4 threads wait/), 57],
    'own-join': [expect.stringMatching(/^All 2 threads.*its own queue/), 58],
    'own-get': [expect.stringMatching(/^The only thread.*its own queue/), 59],
    other: [expect.stringMatching(/^All 3 threads.*futures/), 60],
    future: [expect.stringMatching(/^10 threads.*future/), 63],
    permit: [expect.stringMatching(/^10 threads.*semaphore/), 64],
    reader: [expect.stringMatching(/^5 threads.*read-write lock/), 72],
    first: ['Thread “first” is deadlocked.', 78],
    second: ['Thread “second” is deadlocked.', 78],
    'desk,porter': [expect.stringContaining('may be deadlocked on monitors'), 99],
  });
});

test('locks that no data names are named by the functions that took them', async () => {
  const [{ text }] = (await analysed(SAMPLE)).findings();
  expect(text).toContain('used by `restock` (Inventory.hs:27)');
  expect(text).toContain('used by `refund` (Inventory.hs:36)');
});

test.each([
  ['counted', true],
  ['assign', false],
])('threads under one handler of %s are told apart by their callers', (name, isWrapped) => {
  const frame = (own: string, line?: number) => ({
    name: own,
    category: 'frame',
    method: 'ipe',
    location: line ? { file: 'A.hs', line } : null,
  });
  const handler = { name: 'catch', category: 'runtime', location: null, handler: frame(name, 13) };
  const evidence = {
    frames: [frame('main', 31), frame('main', 32), handler, frame('assign'), frame('retire')],
    stacks: { frame: [0, 2, 3, 1, 2, 4], parent: [NO_STACK, 0, 1, NO_STACK, 3, 4] },
    threads: [{ stack: 2 }, { stack: 5 }],
  } as never;
  const places = distinctPlaces(evidence, [0, 1]);
  expect(places.map((place) => [place.inner.name, place.frame.location.line])).toEqual([
    ['assign', 31],
    ['retire', 32],
  ]);
  expect(isWrapper(threadPlace(evidence, 0), places)).toBe(isWrapped);
  expect(distinctPlaces(evidence, [0, 0])).toBeNull();
});

test.each([
  ['Control.Concurrent.QSem', 10, 1, ['10 threads wait for one semaphore.']],
  ['Control.Concurrent.QSem', 20, 2, Array(2).fill('10 threads wait for one semaphore.')],
  ['Control.Concurrent.QSem', 18, 2, []],
  ['Data.Pool', 10, 1, []],
])('waiters under handlers from %s: %d in %d queues', (module, count, queues, titles) => {
  const all = [...Array(count).keys()];
  const evidence = {
    frames: [{ name: 'settle', category: 'frame', location: { file: 'A.hs', line: 3 } }],
    stacks: { frame: [0], parent: [NO_STACK] },
    threads: all.map((id) => ({
      id,
      kind: 'haskell',
      stack: 0,
      depth: 1,
      state: 'BlockedOnMVar',
      stateText: 'waiting',
    })),
    threadWaits: all.map((thread) => ({ thread, waitsFor: [], deadlock: null })),
    waits: all.map((own) => ({ kind: 'variable', objects: [own], queue: 100 + (own % queues) })),
    // Each MVar has one referrer, its handler.
    referrers: () => ({ first: [...all, count], members: new Int32Array(count) }),
    site: () => new Int32Array(count),
    pathParent: () => new Int32Array(count),
    sites: [{ module }],
    awaitsTask: () => false,
  } as never;
  expect(findStuckThreads(evidence, evidence, RUNTIME_RULES, new Set()).map(({ title }) => title)).toEqual(
    titles,
  );
});

test.each([
  [30, 2, ['60 threads are idle in pools.']],
  [2, 200, []],
])('%d idle pools of %d threads', (pools, size, titles) => {
  const evidence = {
    frames: [
      { name: 'getTask', function: 'java.util.concurrent.ThreadPoolExecutor.getTask', category: 'runtime' },
    ],
    stacks: { frame: [0], parent: [NO_STACK] },
    threads: Array.from({ length: pools * size }, (_, id) => ({
      id,
      kind: 'java',
      label: `pool-${id % pools}-thread-${id}`,
      stack: 0,
      depth: 1,
      state: 'WAITING',
      stateText: 'parked',
      idle: true,
    })),
    threadWaits: [],
    waits: [],
    awaitsTask: () => true,
  } as never;
  expect(findStuckThreads(evidence, evidence, RUNTIME_RULES, new Set()).map(({ title }) => title)).toEqual(
    titles,
  );
});

test.each([
  [['takeResource', 'withResource', 'lookup', 'withResource', 'main'], 1],
  [['takeResource', 'withResource', 'withResource', 'lookup', 'main'], 0],
  [['query', 'withResource', 'lookup', 'withResource', 'main'], 0],
])('threads in %j have %d findings on nested use of a pool', (names, count) => {
  const both = [0, 1];
  const evidence = {
    frames: names.map((name) =>
      name.endsWith('Resource')
        ? { name, category: 'frame', module: 'Data.Pool', location: null }
        : { name, category: 'frame', module: 'Main', location: { file: 'A.hs', line: 3 } },
    ),
    stacks: { frame: [...names.keys()], parent: [1, 2, 3, 4, NO_STACK] },
    threads: both.map((id) => ({
      id,
      kind: 'haskell',
      stack: 0,
      depth: 5,
      state: 'BlockedOnMVar',
      stateText: 'waiting',
    })),
    threadWaits: both.map((thread) => ({ thread, waitsFor: [], deadlock: null })),
    waits: both.map((thread) => ({ objects: [thread + 1], kind: 'variable' })),
    awaitsTask: () => false,
  } as never;
  expect(findStuckThreads(evidence, evidence, RUNTIME_RULES, new Set())).toHaveLength(count);
});
