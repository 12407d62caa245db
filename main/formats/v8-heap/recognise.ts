/** A CPU profile starts with `nodes` too, but those are objects. */
const START =
  /^\s*\{\s*"(snapshot"\s*:\s*\{|(nodes|edges)"\s*:\s*\[\s*\d|strings"\s*:\s*\[\s*"|(locations|trace_\w+)"\s*:\s*\[)/;

export const isHeapSnapshot = (head: Buffer): boolean => START.test(head.toString());
