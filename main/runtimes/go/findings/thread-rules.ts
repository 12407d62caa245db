import type { ThreadRules } from '../../../analysis/findings/runtime-rules.ts';
import { judgeCrowd } from './crowds.ts';
import { findStalls } from './stalls.ts';

export const GOROUTINE_RULES: ThreadRules = {
  kind: 'goroutine',
  coverage: (threads, heap) => ({
    examined: heap && 'the waits of goroutines',
    locks:
      heap?.isComplete === false
        ? 'Part of the heap is missing, so it is not known which goroutines can never wake.'
        : threads.some(({ state }) => state.includes('Mutex'))
          ? 'Go’s mutexes record no holder, so a deadlock is proved only if nothing that can run reaches them.'
          : null,
  }),
  // Whoever reaches a mutex could unlock it, though only its holder will.
  mayWaitUnseen: ({ state }) => state.includes('Mutex'),
  hasOwnVerdicts: true,
  judgeCrowd,
  findStalls,
};
