// The runtime records neither who emptied an MVar nor why a thread waits on one. But the library
// functions that do such things install exception handlers, and what those have captured gives it away.
import type { Closures } from './closures.ts';
import type { Info } from './info-tables.ts';
import { WORD } from './layout.ts';
import type { GhcProcess } from './process.ts';
import { frameBytes, stackChunk, walkStack } from './stack-chunks.ts';
import type { Tso } from './tso.ts';

/** Unoptimised code wraps a handler in a few more closures. */
const MAX_WRAPPERS = 3;
const MVAR_VALUE = 2 * WORD;

/** What a function or thunk has captured, with 0 for each word that is no pointer. Nothing for any other closure. */
function captured(closures: Closures, closure: number): number[] {
  const info = closures.info(closure);
  if (info?.type.category !== 'function' && info?.type.category !== 'thunk') return [];
  const first = info.type.shape === 'thunk' ? WORD : 0;
  return Array.from({ length: info.pointers + info.nonPointers }, (_, index) =>
    index < info.pointers ? closures.settle(closures.field(closure, first + index * WORD)) : 0,
  );
}

/** The handler of a frame, or 0 if it catches nothing. */
export function handlerOf(closures: Closures, frame: number, info: Info | null): number {
  if (info?.type.name !== 'CATCH_FRAME') return 0;
  return closures.settle(closures.pointerAt(frame + (1 + info.pointerMap.lastIndexOf(1)) * WORD));
}

function capturedByHandler(closures: Closures, frame: number, info: Info | null): number[] {
  let inside = [handlerOf(closures, frame, info)];
  if (inside[0] === 0) return [];
  for (let depth = 0; depth <= MAX_WRAPPERS && inside.length === 1; depth++)
    inside = captured(closures, inside[0]);
  return inside;
}

/** The empty MVar that a closure is, boxes, or alone has captured, as `putMVar m` has. */
function emptyMVar(closures: Closures, closure: number): number | null {
  const inside = captured(closures, closure);
  const value = inside.length === 1 ? inside[0] : closure;
  const mvar = closures.info(value)?.constructorName?.endsWith('.MVar') ? closures.field(value, 0) : value;
  if (!closures.typeName(mvar)?.startsWith('MVAR')) return null;
  return closures.info(closures.field(mvar, MVAR_VALUE))?.constructorName === 'END_TSO_QUEUE' ? mvar : null;
}

/**
 * For each MVar that `isWanted`, the threads that seem to hold it as a lock, each with its handler. The handler of `withMVar`,
 * `modifyMVar` or `bracket` would put the value back, and so has just two things in it: MVar and value.
 */
export function lockHolders(
  process: GhcProcess,
  isWanted: (mvar: number) => boolean,
): Map<number, Map<number, number>> {
  const { closures } = process;
  const holders = new Map<number, Map<number, number>>();
  for (const thread of process.threads.filter(({ finished }) => !finished)) {
    walkStack(process, thread.stack, (frame, info) => {
      const inside = capturedByHandler(closures, frame, info);
      if (inside.length !== 2 || inside.includes(0)) return;
      for (const lock of inside.flatMap((closure) => emptyMVar(closures, closure) ?? []).filter(isWanted)) {
        holders.set(
          lock,
          (holders.get(lock) ?? new Map<number, number>()).set(
            thread.address,
            handlerOf(closures, frame, info),
          ),
        );
      }
    });
  }
  return holders;
}

/** By the parts of the timer or I/O manager that a handler would unregister from. */
const MANAGED_WAITS: [constructor: RegExp, text: string][] = [
  [/\.Event\.(PSQ|TimerManager)\./, 'sleeping'],
  [/\.Event\.(EPoll|Poll|Manager|Internal)\./, 'waiting for I/O'],
];

/** What the handler right around a `takeMVar` has captured. */
function capturedAroundWait(closures: Closures, thread: Tso): number[] {
  const { savedTop } = stackChunk(closures, thread.stack);
  const blocking = thread.state.name === 'BlockedOnMVar' ? closures.info(savedTop) : null;
  if (!blocking) return [];
  const frame = savedTop + frameBytes(closures, savedTop, blocking);
  return capturedByHandler(closures, frame, closures.info(frame));
}

const isIORef = (closures: Closures, closure: number): boolean =>
  closures.typeName(closure)?.startsWith('MUT_VAR') ?? false;

/** In the threaded runtime, `threadDelay` and waiting for a socket both block on an MVar. Says which, or null. */
export function managedWait(closures: Closures, thread: Tso): string | null {
  const inside = capturedAroundWait(closures, thread);
  const constructors = inside.map((closure) => {
    const value = isIORef(closures, closure) ? closures.settle(closures.field(closure, 0)) : closure;
    return closures.info(value)?.constructorName ?? '';
  });
  // Once a timer has fired, the timers' queue is a thunk. The handler then has only its shape to go by:
  // the queue, the manager's flag, and two numbers.
  const shape = inside
    .map((closure) => (closure === 0 ? 'number' : isIORef(closures, closure) && 'IORef'))
    .join();
  if (
    shape === 'IORef,IORef,number,number' &&
    constructors[0] === '' &&
    /\.(?:False|True)$/.test(constructors[1])
  )
    return 'sleeping';
  return MANAGED_WAITS.find(([pattern]) => constructors.some((name) => pattern.test(name)))?.[1] ?? null;
}

/**
 * A waiter on a `QSem` or `QSemN` has an MVar of its own, which its handler would take out of the one
 * variable that lists them all. Gives that variable.
 */
export function queueOf(closures: Closures, thread: Tso, awaited: number): number | undefined {
  const inside = capturedAroundWait(closures, thread);
  const variables = inside.filter(
    (closure) =>
      closure !== awaited && (isIORef(closures, closure) || closures.typeName(closure)?.startsWith('MVAR')),
  );
  return inside.includes(awaited) && variables.length === 1 ? variables[0] : undefined;
}
