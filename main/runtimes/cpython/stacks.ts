// The Python frames of every thread of every interpreter in a process.
import { plural } from '../../../shared/text/format.ts';
import type { Target } from '../../target/target.ts';
import { cutOf, type ShadowContext, type ShadowStack } from '../../unwind/shadow/stack.ts';
import { findRuntime } from './find-runtime.ts';
import { readThreadStates } from './thread-states.ts';

export function readPythonStacks(target: Target, context: ShadowContext): ShadowStack[] {
  const found = findRuntime(target);
  if (!found) return [];
  const { states, isWhole } = readThreadStates(target, found.runtime, found.layout);
  if (!isWhole)
    context.warn('Python’s list of threads could not be read to its end, so some may lack frames.');
  const strays = states.filter(({ thread, frames }) => !thread && frames.length > 0).length;
  if (strays > 0)
    context.warn(`${plural(strays, 'Python thread is', 'Python threads are')} not in the dump.`);
  return states.flatMap(({ thread, frames, end, address }) =>
    thread ? [{ thread, frames, cut: cutOf('Python', end), address }] : [],
  );
}
