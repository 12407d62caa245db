// An MVar does not record who emptied it. But `withMVar`, `modifyMVar` and `bracket` leave a handler on
// the holder's stack that would put the value back, and so has just two things in it: MVar and value.
import type { Closures } from './closures.ts';
import { WORD } from './layout.ts';
import type { GhcProcess } from './process.ts';
import { olderChunk, stackChunk, walkFrames } from './stack-chunks.ts';

/** Unoptimised code wraps the handler in a few more closures. */
const MAX_WRAPPERS = 3;
const MVAR_VALUE = 2 * WORD;

/** What a function or thunk has captured; nothing for any other closure. */
function captured(closures: Closures, closure: number): number[] {
  const info = closures.info(closure);
  const isCode = info?.type.category === 'function' || info?.type.category === 'thunk';
  if (!info || !isCode || info.nonPointers > 0 || info.pointers > 2) return [];
  const first = info.type.shape === 'thunk' ? WORD : 0;
  return Array.from({ length: info.pointers }, (_, index) =>
    closures.settle(closures.field(closure, first + index * WORD)),
  );
}

/** The empty MVar that a closure is, boxes, or alone has captured, as `putMVar m` has. */
function emptyMVar(closures: Closures, closure: number): number | null {
  const inside = captured(closures, closure);
  const value = inside.length === 1 ? inside[0] : closure;
  const mvar = closures.info(value)?.constructorName?.endsWith('.MVar') ? closures.field(value, 0) : value;
  if (!closures.typeName(mvar)?.startsWith('MVAR')) return null;
  return closures.info(closures.field(mvar, MVAR_VALUE))?.constructorName === 'END_TSO_QUEUE' ? mvar : null;
}

function locksOfHandler(closures: Closures, handler: number): number[] {
  let inside = captured(closures, handler);
  for (let depth = 0; depth < MAX_WRAPPERS && inside.length === 1; depth++)
    inside = captured(closures, inside[0]);
  return inside.length === 2 ? inside.flatMap((closure) => emptyMVar(closures, closure) ?? []) : [];
}

/** For each MVar that `isWanted`, the threads that seem to hold it as a lock. */
export function lockHolders(
  { closures, threads, running }: GhcProcess,
  isWanted: (mvar: number) => boolean,
): Map<number, number[]> {
  const held: { lock: number; thread: number }[] = [];
  const seen = new Set<number>();
  for (const thread of threads.filter(({ finished }) => !finished)) {
    for (let chunk = thread.stack; closures.typeName(chunk) === 'STACK' && !seen.has(chunk);) {
      seen.add(chunk);
      const { end, savedTop } = stackChunk(closures, chunk);
      walkFrames(closures, running.get(chunk)?.top ?? savedTop, end, (frame, { type, pointerMap }) => {
        if (type.name === 'UNDERFLOW_FRAME') chunk = olderChunk(closures, frame);
        if (type.name !== 'CATCH_FRAME') return;
        const handler = closures.settle(closures.pointerAt(frame + (1 + pointerMap.lastIndexOf(1)) * WORD));
        for (const lock of locksOfHandler(closures, handler).filter(isWanted))
          held.push({ lock, thread: thread.address });
      });
    }
  }
  return new Map(
    [...Map.groupBy(held, ({ lock }) => lock)].map(([lock, same]) => [
      lock,
      [...new Set(same.map(({ thread }) => thread))],
    ]),
  );
}
