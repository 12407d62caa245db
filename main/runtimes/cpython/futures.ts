// asyncio's futures and tasks, as its C module lays them out.
import { WORD } from '../../unwind/shadow/list.ts';
import type { ObjectLayout } from './object-layouts.ts';
import type { Objects } from './objects.ts';

export const FUTURE_TYPE = '_asyncio.Future';
export const TASK_TYPE = '_asyncio.Task';

const FUTURE_WORDS = ['_loop', '<callback>', '<context>', '_callbacks', '_exception', '<traceback>', '_result', '_source_traceback', '_cancel_message']; // prettier-ignore
const STATES = ['pending', 'cancelled', 'finished'];

/** By word after the header, the names of the fields that hold objects. */
export function futureWords({ future }: ObjectLayout, isTask: boolean): string[] {
  const words = [...FUTURE_WORDS];
  if (isTask)
    for (const [at, name] of ['_fut_waiter', '_coro', '<name>', '<context>'].entries())
      words[future.waiter + at] = name;
  return words;
}

/** One of those fields, or 0. */
export const futureField = ({ memory, layout }: Objects, future: number, name: string): number =>
  memory.word(future + layout.header + futureWords(layout, true).indexOf(name) * WORD);

export const futureState = ({ memory, layout }: Objects, future: number): string =>
  STATES.at(memory.u32(future + layout.future.state)) ?? 'unreadable';

/** It has an exception, which neither an `await` nor `result` nor `exception` has asked for. */
export const isUnretrieved = (objects: Objects, future: number): boolean =>
  futureState(objects, future) === 'finished' &&
  (objects.memory.u8(future + objects.layout.future.logsTraceback) & 1) === 1;

/** From 3.12 a task without a name has only its number until it is asked. */
export function taskName(objects: Objects, task: number): string {
  const name = futureField(objects, task, '<name>');
  return objects.text(name) ?? `Task-${objects.integer(name) ?? ''}`;
}
