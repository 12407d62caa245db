// Finds asyncio's tasks.
import { ListWalker, WORD } from '../../../unwind/shadow/list.ts';
import { attribute } from '../attributes.ts';
import { itemsOf } from '../containers.ts';
import { TASK_TYPE } from '../futures.ts';
import { readAllocator } from '../heap/pools.ts';
import { seekInLists, seekInPool } from '../heap/unreached.ts';
import type { PythonProcess } from '../process.ts';
import { inherits } from '../types.ts';

/** The heads of the lists follow the part of a thread's state that is public. */
const SEARCHED_STATE_BYTES = 2048;

/** The search for finished tasks delays the stacks, so it ends after so many objects of a generation. */
const MAX_SEARCHED = 1_000_000;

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

/** A task leaves its ring when it finishes, and then only the collector knows of it. */
function inHeap(process: PythonProcess): number[] {
  const { objects } = process;
  const tasks: number[] = [];
  let searched = 0;
  const seeker = {
    isKnown: () => false,
    add(object: number): void {
      searched++;
      if (inherits(objects.typeOf(object), TASK_TYPE)) tasks.push(object);
    },
  };
  seekInLists(process, seeker, MAX_SEARCHED);
  if (objects.layout.isFreeThreaded)
    for (const pool of readAllocator(process).pools()) {
      if (searched > MAX_SEARCHED) break;
      seekInPool(objects, pool, seeker, false);
    }
  return tasks;
}

const runsLoop = ({ states }: PythonProcess): boolean =>
  states.some(({ frames }) => frames.some(({ record }) => record?.name === 'BaseEventLoop.run_forever'));

export function tasksOf(process: PythonProcess): number[] {
  const listed = [...inWeakSets(process), ...inRings(process)];
  const mayLackSome = process.objects.layout.minor >= 14 && (listed.length > 0 || runsLoop(process));
  const all = new Set([...listed, ...(mayLackSome ? inHeap(process) : [])]);
  return [...all].filter((task) => inherits(process.objects.liveTypeOf(task), TASK_TYPE));
}
