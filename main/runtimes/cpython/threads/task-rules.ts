import type { ThreadRules } from '../../../analysis/findings/runtime-rules.ts';
import { FAILED, findFailedTasks } from '../findings/failed-tasks.ts';

/** The states that the clock, the outside world or a known task ends, and that of one that has ended. */
const DECIDED = ['Ready', 'Sleeping', 'IO', 'Task', FAILED];

export const TASK_RULES: ThreadRules = {
  kind: 'task',
  coverage: (tasks) => ({
    examined: null,
    locks: tasks.some(({ state }) => !DECIDED.includes(state))
      ? 'Nothing says who is to end a task’s wait for a future, a queue, an event or a lock of asyncio’s.'
      : null,
  }),
  findStalls: findFailedTasks,
  mayWaitUnseen: ({ state }) => !DECIDED.includes(state),
};
