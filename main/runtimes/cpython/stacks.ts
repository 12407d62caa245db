// The Python frames of every thread of every interpreter in a process.
import { plural } from '../../../shared/text/format.ts';
import type { Target } from '../../target/target.ts';
import { cutOf, type ShadowContext, type ShadowStack } from '../../unwind/shadow/stack.ts';
import { findRuntime } from './find-runtime.ts';
import type { PythonProcess } from './process.ts';
import { readThreadStates } from './thread-states.ts';
import { Doings } from './threads/doings.ts';

/** Names and waits need `process`, which is null where its objects cannot be read. */
export function readPythonStacks(
  target: Target,
  context: ShadowContext,
  process: PythonProcess | null = null,
): ShadowStack[] {
  const found = findRuntime(target);
  if (!found) return [];
  const { states, isWhole } = process ?? readThreadStates(target, found.runtime, found.layout);
  if (!isWhole)
    context.warn('Python’s list of threads could not be read to its end, so some may lack frames.');
  const strays = states.filter(({ thread, frames }) => !thread && frames.length > 0).length;
  if (strays > 0)
    context.warn(`${plural(strays, 'Python thread is', 'Python threads are')} not in the dump.`);
  const doings = process && new Doings(process);
  return states.flatMap((state): ShadowStack[] => {
    const { thread, frames, end, address } = state;
    if (!thread) return [];
    const [label, holdsGil] = [doings?.nameOf(state), doings?.holdsGil(state)];
    const waitOn: ShadowStack['waitOn'] = (futex) => doings?.waitOf(state, futex) ?? null;
    return [{ thread, frames, cut: cutOf('Python', end), address, label, holdsGil, waitOn }];
  });
}
