// What is said of a panic or a fatal error, by its message.
import type { RuntimeCrash } from '../runtime.ts';

type Cause = Pick<RuntimeCrash, 'cause' | 'causeText' | 'meaning' | 'remedy'>;

const PANIC: Cause = {
  cause: 'panic',
  causeText: 'a panic',
  meaning: 'it panicked, and nothing recovered',
  remedy:
    'Read the panic’s message, and check the values at that line. If the case can happen, return an error.',
};
export const NIL: Cause = {
  cause: 'null-pointer',
  causeText: 'a nil pointer dereference',
  meaning: 'it panicked at a nil pointer, and nothing recovered',
  remedy:
    'Find which pointer, interface or function on that line was nil, and follow the callers to where it came from.',
};
/** The runtime's own panics, by the start of their messages. The rest of a message may be the user's data. */
const PANIC_NAMES: [start: string, name: string][] = [
  ['runtime error: index out of range', 'an index out of range'],
  ['runtime error: slice bounds out of range', 'slice bounds out of range'],
  ['runtime error: integer divide by zero', 'a division by zero'],
  ['assignment to entry in nil map', 'a write to a nil map'],
  ['interface conversion: ', 'a failed type assertion'],
  ['send on closed channel', 'a send on a closed channel'],
  ['close of closed channel', 'a second close of a channel'],
];
const FATAL: Cause = {
  cause: 'abort',
  causeText: 'a fatal error',
  meaning: 'Go’s runtime ended the program, which `recover` cannot prevent',
  remedy: 'Read what the program last wrote to its error output. The runtime often says more there.',
};
export const ASLEEP = /^all goroutines are asleep/;
const FATAL_ERRORS: [RegExp, Partial<Cause>][] = [
  [
    /^concurrent map/,
    {
      remedy:
        'Another goroutine used the map at the same time, and may have moved on since. Guard every use with a mutex. A build with `-race` shows both sides.',
    },
  ],
  [
    ASLEEP,
    {
      meaning: 'every goroutine was waiting, so Go’s runtime ended the program',
      remedy: 'See in Threads what each goroutine waits for, and which one was meant to provide it.',
    },
  ],
  [
    /^stack overflow$/,
    {
      cause: 'stack-overflow',
      causeText: 'a stack overflow',
      meaning: 'its stack passed the limit',
      remedy: 'Make the recursion end, or turn it into a loop.',
    },
  ],
  [
    /^sync: R?[uU]nlock of unlocked/,
    { remedy: 'Pair each `Unlock` with one `Lock` on every path to this line.' },
  ],
  [
    /out of memory/,
    { remedy: 'This allocation need not be the large one. A core dump shows in Memory what holds the heap.' },
  ],
];

export function panicCause(message: string | null): Cause {
  const name = PANIC_NAMES.find(([start]) => message?.startsWith(start))?.[1];
  return { ...PANIC, ...(name && { causeText: name }) };
}

/** `isConstant`: the text is the runtime's own, and so may be quoted. */
export function fatalCause(text: string | null, isConstant = false): Cause {
  return {
    ...FATAL,
    ...(isConstant && { causeText: `the fatal error “${text}”` }),
    ...FATAL_ERRORS.find(([pattern]) => pattern.test(text ?? ''))?.[1],
  };
}
