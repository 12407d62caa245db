import { expect, test } from 'vitest';
import { analyseWaits } from '../../../../main/analysis/deadlocks.ts';
import { findDeadlocks } from '../../../../main/analysis/findings/deadlocks.ts';
import { thingPhrase } from '../../../../main/analysis/findings/heap/holder-words.ts';
import { plainSite } from '../../../../main/models/heap.ts';
import { NO_STACK, StackBuilder } from '../../../../main/models/stacks.ts';
import type { WaitRecord } from '../../../../main/models/waits.ts';
import { toGraph } from '../graphs.ts';

test.each([
  ['CAF routes', 'the top-level value `routes`'],
  ['CAF in Main', 'a top-level value in `Main`'],
  ['frame serve', 'a call of `serve`'],
  ['function retry', 'a closure of `retry`'],
  ['Env', 'an `Env`'],
])('a holder called %s is spoken of as %s', (name, phrase) => {
  expect(thingPhrase(plainSite(name))).toBe(phrase);
});

test('a thread that needs the thunk that it is evaluating waits for itself', () => {
  const waits: WaitRecord[] = [{ thread: 1, kind: 'thunk', objects: [2], owners: [1], onlyOwners: true }];
  const findings = findDeadlocks({
    threads: [{ id: '4', label: null, stateText: 'waiting for a thunk', stack: NO_STACK } as never],
    frames: [],
    stacks: new StackBuilder().build(),
    awaitsTask: () => false,
    crashes: [],
    waits,
    threadWaits: analyseWaits(toGraph([[1], [2], []]), Int32Array.of(1), waits, true),
  });
  expect(findings).toMatchObject([{ title: 'Thread 4 is deadlocked.', text: 'It waits for itself.' }]);
});
