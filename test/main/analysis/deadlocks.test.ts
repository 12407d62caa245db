import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyseWaits } from '../../../main/analysis/deadlocks.ts';
import { findReferrers } from '../../../main/models/referrers.ts';
import { SEEDED, toGraph } from './graphs.ts';

// Objects 1 to 4 are threads 0 to 3; the rest are variables.
const THREADS = [1, 2, 3, 4];
const [X, Y] = [5, 6];

function analyse(holds: Record<number, number[]>, waits, isComplete = true) {
  const edges = Array.from({ length: 10 }, (_, object) => (object === 0 ? THREADS : (holds[object] ?? [])));
  const records = waits.map((wait) => ({ objects: [], owners: [], onlyOwners: false, ...wait }));
  const [graph, threads] = [toGraph(edges), Int32Array.from(THREADS)];
  const plain = analyseWaits(graph, threads, records, isComplete);
  expect(
    analyseWaits(graph, threads, records, isComplete, undefined, () => findReferrers(graph), true),
  ).toEqual(plain);
  return plain;
}

test('a thread is deadlocked exactly when repeated waking never reaches it', async () => {
  const object = fc.integer({ min: 1, max: 9 });
  const waits = fc.uniqueArray(
    fc.record({
      thread: fc.constantFrom(...THREADS),
      objects: fc.uniqueArray(fc.integer({ min: 5, max: 9 }), { maxLength: 2 }),
    }),
    { selector: ({ thread }) => thread },
  );
  await fc.assert(
    fc.property(
      fc.array(fc.array(object, { maxLength: 2 }), { minLength: 10, maxLength: 10 }),
      waits,
      (holds, waiting) => {
        const seen = new Set(THREADS.filter((thread) => !waiting.some((wait) => wait.thread === thread)));
        for (const from of seen) {
          for (const to of holds[from]) if (!THREADS.includes(to)) seen.add(to);
          for (const { thread, objects } of waiting) if (objects.includes(from)) seen.add(thread);
        }
        const deadlocked = analyse(holds, waiting).map(({ deadlock }) => deadlock !== null);
        expect(deadlocked).toEqual(waiting.map(({ thread }) => !seen.has(thread)));
      },
    ),
    { ...SEEDED, numRuns: 1000 },
  );
});

test('two threads that alone reach what the other waits for form a cycle, even if a third has their ids', () => {
  const rows = analyse({ 1: [X, Y], 2: [X, Y], 3: [1, 2] }, [
    { thread: 1, objects: [X] },
    { thread: 2, objects: [Y] },
  ]);
  expect(rows).toEqual([
    { thread: 0, waitsFor: [1], deadlock: 0, inCycle: true, isCertain: true },
    { thread: 1, waitsFor: [0], deadlock: 0, inCycle: true, isCertain: true },
  ]);
});

test('a cycle of lock holders is found although a running thread reaches the locks', () => {
  const waits = [
    { thread: 1, objects: [X], owners: [2] },
    { thread: 2, objects: [Y], owners: [1] },
    { thread: 3, objects: [X], owners: [2] },
  ];
  const rows = analyse({ 1: [X, Y], 2: [X, Y], 3: [X], 4: [X, Y] }, waits);
  expect(rows.map(({ deadlock, inCycle, isCertain }) => [deadlock, inCycle, isCertain])).toEqual([
    [0, true, false],
    [0, true, false],
    [0, false, false],
  ]);
});

test('threads behind a holder that can run are not deadlocked', () => {
  expect(analyse({ 1: [X] }, [{ thread: 1, objects: [X], owners: [2] }])).toMatchObject([
    { waitsFor: [1], deadlock: null },
  ]);
});

test('in a heap with holes, being unreachable proves nothing, but a cycle of owners does', () => {
  const waits = [
    { thread: 1, objects: [X] },
    { thread: 2, owners: [3], onlyOwners: true },
    { thread: 3, owners: [2], onlyOwners: true },
  ];
  expect(analyse({ 1: [X] }, waits, false).map(({ deadlock }) => deadlock)).toEqual([null, 0, 0]);
});
