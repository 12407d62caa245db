// Which thread of the operating system each Haskell thread is on, by the runtime's InCall and Task.
import type { NativeThread, Target } from '../../../target/target.ts';
import { WORD } from '../layout.ts';
import type { GhcProcess } from '../process.ts';
import type { Tso } from '../tso.ts';
import { threadOfTask } from './tasks.ts';

/** A capability's list of calls follows its run queue's head, tail and length. */
const CALLS_FROM_RUN_QUEUE = 3 * WORD;
const IN_CALL = { suspendedThread: 8, task: 40, older: 48, next: 64, size: 72 };
/** A task's newest call lies past its locks, whose size depends on the C library. */
const MAX_TASK_BYTES = 32 * WORD;

export interface ForeignCall {
  thread: NativeThread;
  /** Otherwise the Haskell thread is running, perhaps in an unsafe call. */
  isSafe: boolean;
  /** How many Haskell threads lie further in on the same native stack, as callbacks leave them. */
  newerCalls: number;
}

export function foreignCalls(
  target: Target,
  { closures, threads, running }: GhcProcess,
): Map<Tso, ForeignCall> {
  const { memory, layout } = closures;
  const chain = (first: number, link: number): number[] => {
    const seen = new Set<number>();
    for (let call = first; memory.has(call, IN_CALL.size) && !seen.has(call); call = memory.word(call + link))
      seen.add(call);
    return [...seen];
  };
  const newestCall = (task: number): number =>
    Array.from({ length: MAX_TASK_BYTES / WORD }, (_, index) => memory.word(task + index * WORD)).find(
      (call) => memory.word(call + IN_CALL.task) === task,
    ) ?? 0;

  const mainThread = target.threads.toSorted((a, b) => a.id - b.id).at(0);
  const threadOf = (task: number): NativeThread | undefined =>
    layout.threaded ? threadOfTask(target, task) : mainThread;

  const calls = new Map<Tso, ForeignCall>();
  for (const tso of threads.filter(({ stack }) => running.has(stack))) {
    const thread = threadOf(memory.word(tso.capability + layout.capability.runningTask));
    if (thread) calls.set(tso, { thread, isSafe: false, newerCalls: 0 });
  }
  const runningOn = new Set(calls.values().map(({ thread }) => thread));

  const byAddress = new Map(threads.map((tso) => [tso.address, tso]));
  const suspended = [...new Set(threads.map(({ capability }) => capability))].flatMap((capability) =>
    chain(memory.word(capability + layout.capability.runQueue + CALLS_FROM_RUN_QUEUE), IN_CALL.next),
  );
  for (const task of new Set(suspended.map((call) => memory.word(call + IN_CALL.task)))) {
    const thread = threadOf(task);
    if (!thread) continue;
    let newerCalls = runningOn.has(thread) ? 1 : 0;
    for (const call of chain(newestCall(task), IN_CALL.older)) {
      const tso = byAddress.get(closures.pointerAt(call + IN_CALL.suspendedThread));
      if (tso) calls.set(tso, { thread, isSafe: true, newerCalls: newerCalls++ });
    }
  }
  return calls;
}
