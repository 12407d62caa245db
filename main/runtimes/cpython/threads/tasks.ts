// Suspended asyncio tasks as threads. A task's stack is its chain of awaits.
import { IntList } from '../../../models/columns.ts';
import { memoize } from '../../../models/memoize.ts';
import type { FrameRecord, ThreadRecord } from '../../../models/stacks.ts';
import { JOIN, type LockWait } from '../../../models/waits.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import type { NativeSide, RuntimeThreads } from '../../runtime.ts';
import { Code } from '../code.ts';
import { generatorFrame, generatorState, localsOf, slotsOf } from '../frames.ts';
import type { Objects } from '../objects.ts';
import type { PythonProcess } from '../process.ts';
import { inherits } from '../types.ts';
import { TASK_TYPE, tasksOf } from './task-list.ts';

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

/** A task has the future that it awaits, its coroutine and its name side by side. */
function coroutineField(objects: Objects, task: number): number | null {
  const size = objects.typeOf(task)?.basicSize ?? 0;
  for (let field = task + objects.layout.header; field < task + size; field += WORD)
    if (objects.liveTypeOf(objects.memory.word(field))?.kind === 'generator') return field;
  return null;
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
  const suspended = tasksOf(process).flatMap((task) => {
    const field = coroutineField(objects, task);
    // One that runs is on its thread's stack.
    const state = field === null ? null : generatorState(objects, memory.word(field));
    return field !== null && (state === 'suspended' || state === 'created') ? [{ task, field }] : [];
  });
  suspended.sort((a, b) => a.task - b.task);
  const indexes = new Map(suspended.map(({ task }, index) => [task, index]));
  const threads = suspended.map(({ task, field }, index): ThreadRecord => {
    const [awaited, name] = [memory.word(field - WORD), memory.word(field + WORD)];
    const records = awaitChain(objects, memory.word(field))
      .map((coroutine) => generatorFrame(objects, coroutine))
      .flatMap((frame) => codeAt(slotsOf(objects, frame)?.code ?? 0)?.frameAt(frame) ?? [])
      .reverse();
    const [state, stateText] = stateOf(objects, awaited, records.at(0));
    const holder = indexes.get(awaited);
    // From 3.12 a task without a name has only its number until it is asked.
    const label = objects.text(name) ?? `Task-${objects.integer(name) ?? ''}`;
    const stack = new IntList();
    for (const record of records) stack.push(numberOf(record));
    return {
      kind: 'task',
      id: String(index + 1),
      label,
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
