// Suspended asyncio tasks as threads. A task's stack is its chain of awaits, or its traceback if it has failed.
import { IntList } from '../../../models/columns.ts';
import { memoize } from '../../../models/memoize.ts';
import type { FrameRecord, ThreadRecord } from '../../../models/stacks.ts';
import { JOIN, type LockWait } from '../../../models/waits.ts';
import type { NativeSide, RuntimeThreads } from '../../runtime.ts';
import { Code } from '../code.ts';
import { generatorFrame, generatorState, localsOf, slotsOf } from '../frames.ts';
import { futureField, isUnretrieved, TASK_TYPE, taskName } from '../futures.ts';
import type { Objects } from '../objects.ts';
import type { PythonProcess } from '../process.ts';
import { tracebackEntries } from '../tracebacks.ts';
import { inherits } from '../types.ts';
import { FAILED } from '../findings/failed-tasks.ts';
import { tasksOf } from './task-list.ts';

/** What an innermost function of asyncio's means: the state, and that in words. */
const WAITS: [RegExp, string, string][] = [
  [/^sleep$/, 'Sleeping', 'sleeping'],
  [/^Queue\.get$/, 'QueueGet', 'awaiting an item of a queue'],
  [/^Queue\.put$/, 'QueuePut', 'awaiting room in a queue'],
  [/^Queue\.join$/, 'QueueJoin', 'awaiting the end of a queue’s work'],
  [/^Lock\.acquire$/, 'Lock', 'awaiting a lock'],
  [/^Semaphore\.acquire$/, 'Semaphore', 'awaiting a semaphore'],
  [/^Event\.wait$/, 'Event', 'awaiting an event'],
  [/^Condition\.wait$/, 'Condition', 'awaiting a condition'],
  [/^(_wait|TaskGroup\._?_aexit_*)$/, 'Tasks', 'awaiting other tasks'],
  [/^(StreamReader\.|FlowControlMixin\.|Server\.serve_forever|\w+\.sock_)/, 'IO', 'waiting for I/O'],
];

const AWAITS_TASK: Omit<LockWait, 'holder'> = {
  kind: 'lock',
  lock: JOIN,
  native: { name: { short: 'await', phrase: 'the end of another task' }, isTimed: false, noHolder: null },
};

/** One that runs is on its thread's stack. */
function isSuspended(objects: Objects, task: number): boolean {
  const coroutine = futureField(objects, task, '_coro');
  return (
    objects.liveTypeOf(coroutine)?.kind === 'generator' &&
    ['suspended', 'created'].includes(generatorState(objects, coroutine))
  );
}

/** Outermost first. What a coroutine awaits is on top of its value stack. */
function awaitChain(objects: Objects, coroutine: number): number[] {
  const chain = new Set<number>();
  for (let next = coroutine; objects.liveTypeOf(next)?.kind === 'generator' && !chain.has(next);) {
    if (generatorState(objects, next) === 'finished') break;
    chain.add(next);
    next = localsOf(objects, generatorFrame(objects, next)).findLast(({ name }) => name === null)?.value ?? 0;
    // A step of an asynchronous generator is an object of its own.
    if (objects.liveTypeOf(next)?.name.startsWith('async_generator_'))
      next = objects.memory.word(next + objects.layout.header);
  }
  return [...chain];
}

function stateOf(objects: Objects, awaited: number, innermost: FrameRecord | undefined): [string, string] {
  const type = objects.liveTypeOf(awaited);
  if (!type) return ['Ready', 'ready to run'];
  if (inherits(type, TASK_TYPE)) return ['Task', 'awaiting another task'];
  if (type.name === '_GatheringFuture') return ['Tasks', 'awaiting other tasks'];
  const known = innermost?.category === 'runtime' && WAITS.find(([call]) => call.test(innermost.name));
  return known ? [known[1], known[2]] : ['Future', 'awaiting a future'];
}

export function readTasks(process: PythonProcess, native: NativeSide): RuntimeThreads | null {
  const { objects } = process;
  const { memory, layout } = objects;
  const codeAt = memoize(Infinity, (code: number) => Code.read(memory, layout, code));
  const numbers = new Map<FrameRecord, number>();
  const numberOf = (record: FrameRecord): number => {
    if (!numbers.has(record)) numbers.set(record, native.frames.push(record) - 1);
    return numbers.get(record) ?? 0;
  };
  const tasks = tasksOf(process)
    .filter((task) => isUnretrieved(objects, task) || isSuspended(objects, task))
    .sort((a, b) => a - b);
  const indexes = new Map(tasks.map((task, index) => [task, index]));
  const threads = tasks.map((task, index): ThreadRecord => {
    const [awaited, hasFailed] = [futureField(objects, task, '_fut_waiter'), isUnretrieved(objects, task)];
    const records = (
      hasFailed
        ? [...tracebackEntries(objects, futureField(objects, task, '<traceback>'))].flatMap(
            ({ code, offset }) => codeAt(code)?.recordAt(offset) ?? [],
          )
        : awaitChain(objects, futureField(objects, task, '_coro'))
            .map((coroutine) => generatorFrame(objects, coroutine))
            .flatMap((frame) => codeAt(slotsOf(objects, frame)?.code ?? 0)?.frameAt(frame) ?? [])
    ).reverse();
    const [state, stateText] = hasFailed
      ? [FAILED, 'finished with an exception']
      : stateOf(objects, awaited, records.at(0));
    const holder = indexes.get(awaited);
    const stack = new IntList();
    for (const record of records) stack.push(numberOf(record));
    return {
      kind: 'task',
      id: String(index + 1),
      label: taskName(objects, task),
      state,
      stateText,
      crashed: false,
      end: 'complete',
      cutReason: null,
      depth: records.length,
      stack: native.stacks.intern(stack),
      address: task,
      idle: false,
      lockWait: holder === undefined ? null : { ...AWAITS_TASK, holder },
    };
  });
  return threads.length > 0 ? { threads, busy: new Set(process.target.threads) } : null;
}
