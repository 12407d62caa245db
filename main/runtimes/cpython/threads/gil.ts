// The global interpreter lock. Its place moves between releases, so it is found by its shape.
import type { AddressRange } from '../../../target/module.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import type { PythonProcess } from '../process.ts';
import type { ThreadState } from '../thread-states.ts';

/** After the switch interval in microseconds. Two conditions and their mutexes follow. */
const FIELDS = { lastHolder: 8, locked: 16, end: 208 };
const MAX_INTERVAL = 2 ** 32;
const SEARCHED_BYTES = 2 ** 14;

/** Its waiters sleep on a word in its range. */
export interface HeldGil extends AddressRange {
  holder: ThreadState;
}

/** One for each interpreter with a GIL of its own that a thread has. In 3.11 all share the runtime's. */
export function heldGils({ objects, runtime, interpreters, states }: PythonProcess): HeldGil[] {
  const { memory, layout } = objects;
  const byAddress = new Map(states.map((state) => [state.address, state]));
  // The head of a list of threads also lies between two small numbers.
  const heads = interpreters.map((one) => one + layout.firstThread);
  return (layout.minor === 11 ? [runtime] : interpreters).flatMap((owner) => {
    for (let start = owner; start < owner + SEARCHED_BYTES; start += WORD) {
      const holder = byAddress.get(memory.word(start + FIELDS.lastHolder));
      const interval = memory.word(start);
      const isGil = interval > 0 && interval < MAX_INTERVAL && !heads.includes(start + FIELDS.lastHolder);
      if (holder && isGil && memory.word(start + FIELDS.locked) === 1)
        return { start, end: start + FIELDS.end, holder };
    }
    return [];
  });
}
