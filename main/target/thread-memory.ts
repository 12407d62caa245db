// Where a thread's stack and thread-local storage are, as glibc and musl lay them out.
import { X86_64 } from './architecture.ts';
import { type AddressRange, rangeAt } from './module.ts';
import { PAGE, pageEnd, pageStart, touchedRanges } from './residency.ts';
import type { NativeThread, Target } from './target.ts';

const PT_TLS = 7;
const DESCRIPTOR_BYTES = 2432;
/** What the loader keeps for libraries that are opened later. */
const TLS_SURPLUS_BYTES = 2048;
/** A function that calls no other may keep this much below the stack pointer. */
export const RED_ZONE = 128;
/** Deeper calls are taken to have reached no further than the first stretch of zeros that is this long. */
const UNTOUCHED_BYTES = 16 * PAGE;

export interface ThreadMemory {
  thread: NativeThread;
  /** With the C library's record of the thread. Null where the dump has no thread pointer. */
  locals: AddressRange | null;
  /** These three are null for a thread that runs on a stack of the program's own making. */
  frames: AddressRange | null;
  /** The frames, and what deeper calls have left below them. */
  touched: AddressRange | null;
  /** All that is known to belong to the stack. */
  mapping: AddressRange | null;
}

function staticTlsBytes({ images }: Target): number {
  return images
    .flatMap(({ segments }) => segments)
    .reduce(
      (sum, { type, memorySize, alignment }) => sum + (type === PT_TLS ? memorySize + alignment : 0),
      TLS_SURPLUS_BYTES,
    );
}

/** The stack of any thread but the first ends with its thread-local storage. */
function topOf(
  target: Target,
  mapping: AddressRange,
  pointer: number,
  locals: AddressRange | null,
): number | null {
  if (!locals || rangeAt([mapping], target.firstStack)) return mapping.end;
  if (!rangeAt([mapping], pointer)) return null;
  // On x86-64 the record ends the stack. Elsewhere the storage follows it, and its size is only bounded.
  return Math.min(mapping.end, pageEnd(target.architecture === X86_64 ? pointer + 1 : locals.end));
}

export function threadMemories(target: Target): ThreadMemory[] {
  const { architecture, memory, writable } = target;
  const tlsBytes = staticTlsBytes(target);
  const [below, above] =
    architecture === X86_64 ? [tlsBytes, DESCRIPTOR_BYTES] : [DESCRIPTOR_BYTES, tlsBytes];
  const isTouched = (start: number, end: number): boolean =>
    touchedRanges(memory, [{ start, end }]).length > 0;
  return target.threads.map((thread) => {
    const [sp, pointer = 0] = [
      thread.registers[architecture.sp],
      thread.registers[architecture.threadPointer],
    ];
    const home = rangeAt(writable, pointer);
    const locals = home
      ? { start: Math.max(home.start, pointer - below), end: Math.min(home.end, pointer + above) }
      : null;
    // The pointer of a stack that has overflowed is just below it.
    const mapping = rangeAt(writable, sp) ?? rangeAt(writable, sp + UNTOUCHED_BYTES);
    const end = mapping ? topOf(target, mapping, pointer, locals) : null;
    if (!mapping || end === null || end <= sp)
      return { thread, locals, frames: null, touched: null, mapping: null };
    const frames = { start: Math.max(mapping.start, sp - RED_ZONE), end };
    let start = pageStart(frames.start);
    for (
      let lower;
      (lower = Math.max(mapping.start, start - UNTOUCHED_BYTES)) < start && isTouched(lower, start);
    )
      start = touchedRanges(memory, [{ start: lower, end: start }])[0].start;
    // Neighbouring mappings can merge, and what lies before a stack would start with data.
    const isOwn = !isTouched(mapping.start, mapping.start + PAGE);
    return {
      thread,
      locals,
      frames,
      touched: { start, end },
      mapping: { start: isOwn ? mapping.start : start, end },
    };
  });
}
