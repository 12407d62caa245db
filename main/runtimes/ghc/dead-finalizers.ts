// A dead ForeignPtr keeps its C memory until a collection has found it dead and its finalizer has run. That is no leak.
import type { FloatList } from '../../models/columns.ts';
import { WORD } from './layout.ts';
import type { GhcProcess } from './process.ts';
import { Scanner, WEAK } from './scanner.ts';

/** A finalizer has its address within a few closures. */
const MAX_CLOSURES = 64;

/** Adds the unboxed words of the dead closures that some weak pointers' finalizers lead to. */
export function addFinalizerWords(
  { closures, blocks, running }: GhcProcess,
  weakPointers: number[],
  isLive: (closure: number) => boolean,
  words: FloatList,
): void {
  const reached = new Set<number>();
  const pointer = (tagged: number): void => {
    const closure = closures.follow(tagged);
    if (reached.size < MAX_CLOSURES && blocks.isHeap(closure) && !isLive(closure)) reached.add(closure);
  };
  const ignore = (): void => {};
  const unboxed = (word: number): void => words.push(word);
  const scanner = new Scanner(closures, running, {
    pointer,
    unboxed,
    weakPointer: ignore,
    frame: ignore,
    damaged: ignore,
  });
  for (const weak of weakPointers) {
    if (isLive(weak)) continue;
    reached.clear();
    pointer(closures.field(weak, WEAK.cFinalizers));
    if (closures.typeName(weak) === 'WEAK') pointer(closures.field(weak, WEAK.finalizer));
    for (const closure of reached) {
      const info = closures.info(closure);
      if (!info || info.type.shape === 'array' || info.type.shape === 'thread') continue;
      const end = closure + scanner.scan(closure, info);
      for (let word = info.nonPointers; word > 0; word--) unboxed(closures.memory.word(end - word * WORD));
    }
  }
}
