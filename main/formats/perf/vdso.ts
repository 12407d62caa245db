import { closeSync, openSync, readFileSync, readSync } from 'node:fs';

/** This machine's own, which serves a recording from the same kernel. Null where there is none to read. */
export function ownVdso(): Buffer | null {
  let descriptor: number | undefined;
  try {
    const range = /^(\w+)-(\w+) .*\[vdso\]$/m.exec(readFileSync('/proc/self/maps', 'latin1'));
    if (!range) return null;
    const [start, end] = [parseInt(range[1], 16), parseInt(range[2], 16)];
    const bytes = Buffer.alloc(end - start);
    descriptor = openSync('/proc/self/mem', 'r');
    return readSync(descriptor, bytes, 0, bytes.length, start) === bytes.length ? bytes : null;
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
