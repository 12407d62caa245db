// The calls that an exception has passed.
import { WORD } from '../../unwind/shadow/list.ts';
import { slotsOf } from './frames.ts';
import type { Objects } from './objects.ts';

/** From the end of the header. */
const TRACEBACK = { next: 0, frame: WORD, offset: 2 * WORD };

/** Outermost first: each call's code object, and the offset of its instruction. */
export function* tracebackEntries(
  objects: Objects,
  first: number,
): Generator<{ code: number; offset: number }, undefined> {
  const { memory, layout } = objects;
  const seen = new Set<number>();
  for (let next = first; objects.liveTypeOf(next)?.fullName === 'traceback' && !seen.has(next);) {
    seen.add(next);
    const fields = next + layout.header;
    const frame = memory.word(memory.word(fields + TRACEBACK.frame) + layout.frameObject.frame);
    yield { code: slotsOf(objects, frame)?.code ?? 0, offset: memory.i32(fields + TRACEBACK.offset) };
    next = memory.word(fields + TRACEBACK.next);
  }
}
