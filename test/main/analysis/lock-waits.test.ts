import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Evidence } from '../../../main/analysis/findings/evidence.ts';
import { findAll } from '../../../main/analysis/findings/findings.ts';
import { analyseLockWaits, lockWaitRecords } from '../../../main/analysis/lock-waits.ts';
import { NO_STACK, StackBuilder } from '../../../main/models/stacks.ts';
import { JOIN } from '../../../main/models/waits.ts';
import { NATIVE_STATES } from '../../../shared/text/native-states.ts';
import { SEEDED } from './graphs.ts';

/** `holder` is a thread, or the reason why there is none. */
function waiter(holder, { isTimed = false, idle = false, lock = '0x10', word = null } = {}) {
  const isKnown = typeof holder === 'number';
  const native = { name: null, isTimed, noHolder: isKnown ? null : holder, word };
  const lockWait = {
    kind: 'lock',
    lock: { name: 'mutex', id: lock },
    holder: isKnown ? holder : null,
    native,
  };
  return { stateText: NATIVE_STATES.mutex, idle, lockWait };
}
const joiner = (holder) => ({
  stateText: NATIVE_STATES.join,
  idle: false,
  lockWait: { ...waiter(holder).lockWait, lock: JOIN },
});
const doing = (activity) => ({ stateText: NATIVE_STATES[activity], idle: false, lockWait: null });

function findingsOf(some) {
  const threads = some.map((one, id) => ({
    kind: 'native',
    id: `${id}`,
    label: null,
    state: 'Native',
    stack: NO_STACK,
    depth: 0,
    ...one,
  }));
  const evidence: Evidence = {
    threads,
    frames: [],
    stacks: new StackBuilder().build(),
    crashes: [],
    waits: lockWaitRecords(threads),
    threadWaits: analyseLockWaits(threads),
    awaitsTask: () => false,
  };
  return findAll(evidence, null, []);
}

test('a thread is deadlocked just if its chain of untimed waits loops, or ends at a holder that is gone', async () => {
  const threadsOf = (count: number) =>
    fc.array(
      fc.oneof(
        fc.constant(doing('sleep')),
        ...[fc.nat(count - 1), fc.nat(count - 1), fc.constantFrom('gone', 'readers', 'unmatched')].map(
          (holders) =>
            fc.tuple(holders, fc.nat(4)).map(([holder, roll]) => waiter(holder, { isTimed: roll === 0 })),
        ),
      ),
      { minLength: count, maxLength: count },
    );
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 9 }).chain(threadsOf), (threads) => {
      const isStuck = (thread: number, steps = 0): boolean => {
        const { lockWait } = threads[thread];
        if (!lockWait || lockWait.native.isTimed) return false;
        if (lockWait.holder === null) return lockWait.native.noHolder === 'gone';
        return steps > threads.length || isStuck(lockWait.holder, steps + 1);
      };
      const stuck = analyseLockWaits(threads).flatMap(({ thread, deadlock }) =>
        deadlock === null ? [] : thread,
      );
      expect(stuck).toEqual([...threads.keys()].filter((thread) => isStuck(thread)));
      for (const { kind, threads: members } of findingsOf(threads))
        for (const thread of members) expect(isStuck(thread)).toBe(kind === 'deadlock');
    }),
    SEEDED,
  );
});

const many = (count: number, thread) => Array(count).fill(thread);
const asleep = (activity, isTimed = false) => ({
  ...waiter('ownerless', { isTimed }),
  stateText: NATIVE_STATES[activity],
});
const HELD_UP = ['Thread 1 is held up by thread 0.'];

test.each([
  ['one behind a wait on a condition', [asleep('condition'), waiter(0)], HELD_UP],
  ['one behind a wait on a semaphore', [asleep('semaphore'), waiter(0)], HELD_UP],
  ['one behind a wait at a barrier', [asleep('barrier'), waiter(0)], HELD_UP],
  ['one behind a join', [joiner(2), waiter(0), doing('read')], HELD_UP],
  ['one behind a wait with a timeout', [asleep('condition', true), waiter(0)], []],
  ['a join of an idle worker', [asleep('condition'), joiner(0)], []],
  ['two behind a sleeper', [doing('sleep'), ...many(2, waiter(0))], []],
  [
    'three behind a sleeper',
    [doing('sleep'), ...many(3, waiter(0))],
    ['Thread 1 and 2 others are held up by thread 0.'],
  ],
  ['a few behind a thread that runs', [doing('running'), ...many(9, waiter(0))], []],
  ['a pool that takes turns to accept', [doing('accept'), ...many(20, waiter(0))], []],
  ['a runtime’s idle threads', [doing('sleep'), ...many(20, waiter(0, { idle: true }))], []],
  ['a pool on one condition', many(50, waiter('ownerless')), []],
  ['a queue at a lock of Rust’s', many(5, waiter('rust')), ['5 threads wait for the mutex at 0x10.']],
  [
    'queues at two locks without addresses',
    [...many(5, waiter('rust', { lock: null, word: '0x14' })), waiter('rust', { lock: null, word: '0x24' })],
    ['5 threads wait for one lock.'],
  ],
  [
    'two at an abandoned lock',
    many(2, waiter('gone')),
    ['Threads 0 and 1 wait for a lock whose holder is gone.'],
  ],
])('the findings on %s', (_, threads, titles) => {
  expect(findingsOf(threads).map(({ title }) => title)).toEqual(titles);
});
