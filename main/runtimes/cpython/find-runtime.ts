// Finds `_PyRuntime`, from which all of an interpreter's state is reached.
import { InputError } from '../../../shared/input/problems.ts';
import type { Target } from '../../target/target.ts';
import { type Layout, layoutOf, SUPPORTED } from './layouts.ts';

/** The interpreter is in the executable or in libpython. */
export function findRuntime({ modules, memory }: Target): { runtime: number; layout: Layout } | null {
  // An executable's copy of a library's variable is the one in use.
  const candidates = modules
    .filter(({ name, record }) => record.isExecutable || /python/i.test(name))
    .sort((a, b) => Number(b.record.isExecutable) - Number(a.record.isExecutable));
  const interpreter = candidates.find((module) => module.addressOf('Py_GetVersion') !== null);
  if (!interpreter) return null;
  const [runtime, version] = ['_PyRuntime', 'Py_Version'].map((symbol) =>
    candidates.flatMap((module) => module.addressOf(symbol) ?? []).at(0),
  );
  if (runtime === undefined || version === undefined)
    throw new InputError(`${interpreter.name} is older than Python 3.11. ${SUPPORTED}`);
  return { runtime, layout: layoutOf(memory, runtime, memory.u32(version)) };
}
