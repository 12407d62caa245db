import { byStart, rangeAt } from '../../target/module.ts';
import { RED_ZONE } from '../../target/thread-memory.ts';

/**
 * For each shadow frame, innermost first: the native frame that ran it, or the number of native frames
 * if it ran beyond their end. Native frame `n` has the stack from its own pointer up to its caller's,
 * unless it is a signal's, whose caller may be on another stack.
 */
export function hostsOf(
  addresses: number[],
  stackPointers: number[],
  isSignal: (frame: number) => boolean,
): Int32Array {
  const extents = stackPointers
    .slice(1)
    .map((end, frame) => ({ frame, start: stackPointers[frame] - (frame === 0 ? RED_ZONE : 0), end }))
    .filter(({ frame, start, end }) => end > start && !isSignal(frame))
    .sort(byStart);
  const hosts = new Int32Array(addresses.length);
  let host = stackPointers.length;
  for (let at = addresses.length - 1; at >= 0; at--) {
    hosts[at] = host = Math.min(host, rangeAt(extents, addresses[at])?.frame ?? host);
  }
  return hosts;
}
