import type { AddressRange } from '../../target/module.ts';
import { isFrame } from './closure-types.ts';
import type { Closures } from './closures.ts';
import type { Info } from './info-tables.ts';
import { WORD } from './layout.ts';
import type { GhcProcess } from './process.ts';

/** Where a BCO keeps its bitmap, from the end of its header. */
export const BCO_BITMAP = 32;

/** All the words of a STACK closure, used or not, and its saved stack pointer. */
export function stackChunk({ memory, layout }: Closures, stack: number): AddressRange & { savedTop: number } {
  const payload = stack + layout.headerBytes;
  const start = payload + 2 * WORD;
  return { start, end: start + memory.u32(payload) * WORD, savedTop: memory.word(payload + WORD) };
}

export function frameBytes(closures: Closures, frame: number, info: Info): number {
  const { memory, layout } = closures;
  switch (info.type.shape) {
    case 'function-frame':
      return (3 + memory.word(frame + WORD)) * WORD;
    case 'bytecode-frame':
      return (2 + memory.word(closures.pointerAt(frame + WORD) + layout.headerBytes + BCO_BITMAP)) * WORD;
    default:
      return (1 + info.pointerMap.length) * WORD;
  }
}

/** Visits frames from `top` outwards. Returns whether they lead exactly to `end`. */
export function walkFrames(
  closures: Closures,
  top: number,
  end: number,
  visit: (frame: number, info: Info) => void,
): boolean {
  let frame = top;
  while (frame < end) {
    const info = closures.info(frame);
    if (!info || !isFrame(info.type)) return false;
    const next = frame + frameBytes(closures, frame, info);
    if (next > end) return false;
    visit(frame, info);
    frame = next;
  }
  return frame === end;
}

/** The chunk that an underflow frame leads to. The frame has no profiling header. */
export function olderChunk(closures: Closures, underflowFrame: number): number {
  return closures.pointerAt(underflowFrame + WORD);
}

/** Visits the frames of a stack across its chunks, innermost first. Returns why it is not whole, or null. */
export function walkStack(
  { closures, running }: Pick<GhcProcess, 'closures' | 'running'>,
  innermostChunk: number,
  visit: (frame: number, info: Info) => void,
): string | null {
  const seen = new Set<number>();
  for (let chunk = innermostChunk; ;) {
    if (closures.typeName(chunk) !== 'STACK') return 'a part of the stack is not in the dump';
    if (seen.has(chunk)) return 'the stack is damaged: its chunks form a loop';
    seen.add(chunk);
    const { start, end, savedTop } = stackChunk(closures, chunk);
    const top = running.get(chunk)?.top ?? savedTop;
    let older = 0;
    const whole =
      top >= start &&
      walkFrames(closures, top, end, (frame, info) => {
        if (info.type.name === 'UNDERFLOW_FRAME') older = olderChunk(closures, frame);
        else visit(frame, info);
      });
    if (!whole) return 'the next frame could not be read';
    if (older === 0) return null;
    chunk = older;
  }
}
