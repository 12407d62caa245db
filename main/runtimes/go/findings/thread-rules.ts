import type { ThreadRules } from '../../../analysis/findings/runtime-rules.ts';
import { awaitsGoroutine } from '../words.ts';
import { judgeCrowd } from './crowds.ts';
import { findStalls } from './stalls.ts';

export const GOROUTINE_RULES: ThreadRules = {
  kind: 'goroutine',
  coverage: (threads, heap) => ({
    examined: heap && 'the waits of goroutines',
    locks:
      heap === null
        ? 'A traceback does not say who holds a mutex or who can reach a channel, so it shows a deadlock or a leak only where Go itself found one. A core dump shows more.'
        : !heap.isComplete
          ? 'Part of the heap is missing, so it is not known which goroutines can never wake.'
          : threads.some(({ state }) => state.includes('Mutex'))
            ? 'Go’s mutexes record no holder, so a deadlock is proved only if nothing that can run reaches them.'
            : null,
  }),
  // Whoever reaches a mutex could unlock it, though only its holder will.
  // A goroutine without an address is from a traceback.
  mayWaitUnseen: ({ state, address }) => state.includes('Mutex') || (address === 0 && awaitsGoroutine(state)),
  hasOwnVerdicts: true,
  judgeCrowd,
  findStalls,
  findStallsWithoutHeap: findStalls,
};
