// Finds asyncio's tasks, without a walk of the heap.
import { ListWalker, WORD } from '../../../unwind/shadow/list.ts';
import { attribute } from '../attributes.ts';
import { itemsOf } from '../containers.ts';
import type { PythonProcess } from '../process.ts';
import { inherits } from '../types.ts';

/** The heads of the lists follow the part of a thread's state that is public. */
const SEARCHED_STATE_BYTES = 2048;

export const TASK_TYPE = '_asyncio.Task';

/** Before 3.14, and for tasks written in Python, `asyncio.tasks` has a `WeakSet` of them. */
function inWeakSets({ objects, ...process }: PythonProcess): number[] {
  const sets = ['_all_tasks', '_scheduled_tasks'].map((name) =>
    attribute(objects, process.module('asyncio.tasks'), name),
  );
  return sets
    .flatMap((set) => [...itemsOf(objects, attribute(objects, set, 'data'))])
    .map((reference) => objects.memory.word(reference + objects.layout.header));
}

/** From 3.14, each thread has a ring through the last words of its tasks. */
function inRings({ objects, states, ...process }: PythonProcess): number[] {
  const { memory, layout, types } = objects;
  const type = types.at(attribute(objects, process.module('_asyncio'), 'Task'));
  if (!type || layout.minor < 14) return [];
  const offset = type.basicSize - (layout.isFreeThreaded ? 3 : 2) * WORD;
  const isTask = (node: number): boolean =>
    node > offset && inherits(objects.liveTypeOf(node - offset), TASK_TYPE);
  return states.flatMap(({ address }) => {
    for (let head = address; head < address + SEARCHED_STATE_BYTES; head += WORD) {
      const first = memory.word(head);
      if (memory.word(first + WORD) !== head || !isTask(first)) continue;
      const { nodes } = new ListWalker(memory).walk(first, { link: 0, bytes: 2 * WORD });
      return nodes.filter(isTask).map((node) => node - offset);
    }
    return [];
  });
}

export function tasksOf(process: PythonProcess): number[] {
  const all = new Set([...inWeakSets(process), ...inRings(process)]);
  return [...all].filter((task) => inherits(process.objects.liveTypeOf(task), TASK_TYPE));
}
