// CPython in a dump of a process.
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { ProcessReader } from '../runtime.ts';
import { readPython } from './process.ts';
import { readPythonStacks } from './stacks.ts';
import { readTasks } from './threads/tasks.ts';

export const READER: ProcessReader = {
  recognises: () => true,
  attach(target) {
    // Where its objects cannot be read, its stacks still show.
    const readable = lazy(() => unlessDamaged(() => readPython(target())));
    return {
      readShadowStacks: (context) => readPythonStacks(target(), context, readable()),
      readThreads(native) {
        const process = readable();
        return process && readTasks(process, native);
      },
    };
  },
};
