import { expect, test } from 'vitest';
import { analyseWaits } from '../../../../main/analysis/deadlocks.ts';
import { findDeadlocks } from '../../../../main/analysis/findings/deadlocks.ts';
import { phraseOf } from '../../../../main/analysis/findings/holders.ts';
import { plainSite } from '../../../../main/models/heap.ts';
import { NO_STACK, StackBuilder } from '../../../../main/models/stacks.ts';
import type { WaitRecord } from '../../../../main/models/waits.ts';
import { toGraph } from '../graphs.ts';

test.each([
  ['CAF routes', 'The CAF `routes`'],
  ['CAF in Main', 'A CAF in `Main`'],
  ['frame serve', 'A call of `serve`'],
  ['TVar', 'One TVar'],
])('a holder called %s is spoken of as %s', (name, phrase) => {
  expect(phraseOf(plainSite(name))).toBe(phrase);
});

test('a thread that needs the thunk that it is evaluating waits for itself', () => {
  const waits: WaitRecord[] = [{ thread: 1, kind: 'thunk', objects: [2], owners: [1], onlyOwners: true }];
  const findings = findDeadlocks({
    threads: [{ id: '4', label: null, stateText: 'waiting for a thunk', stack: NO_STACK } as never],
    frames: [],
    stacks: new StackBuilder().build(),
    crashes: [],
    waits,
    threadWaits: analyseWaits(toGraph([[1], [2], []]), Int32Array.of(1), waits, true),
  });
  expect(findings).toMatchObject([{ title: 'Thread 4 is deadlocked.', text: 'It waits for itself.' }]);
});
