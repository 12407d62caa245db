const MIN_MATCH_BYTES = 4;
/** Below this a loop is quicker than a call into the runtime. */
const SHORT_COPY_BYTES = 48;

/** Decodes one LZ4 block into `window` from `start`, and returns its end. Matches may reach back before `start`. */
export function decodeBlock(packed: Uint8Array, window: Uint8Array, start: number): number {
  let from = 0;
  let to = start;
  for (;;) {
    const token = packed[from++];
    let literals = token >> 4;
    for (let more = literals === 15; more; more = packed[from++] === 255) literals += packed[from];
    // Written so that the NaN from reading past the end fails too.
    if (!(from + literals <= packed.length && to + literals <= window.length)) break;
    if (literals < SHORT_COPY_BYTES) {
      for (const end = to + literals; to < end;) window[to++] = packed[from++];
    } else {
      window.set(packed.subarray(from, from + literals), to);
      from += literals;
      to += literals;
    }
    if (from === packed.length) return to;

    const distance = packed[from++] | (packed[from++] << 8);
    let length = token & 15;
    for (let more = length === 15; more; more = packed[from++] === 255) length += packed[from];
    const end = to + length + MIN_MATCH_BYTES;
    if (!(distance > 0 && distance <= to && end <= window.length)) break;
    let source = to - distance;
    if (length < SHORT_COPY_BYTES) {
      while (to < end) window[to++] = window[source++];
    } else {
      // A match can overlap itself. Each round doubles what is there to copy.
      while (to < end) {
        const count = Math.min(to - source, end - to);
        window.copyWithin(to, source, source + count);
        to += count;
      }
    }
  }
  throw new Error('a block refers outside itself');
}
