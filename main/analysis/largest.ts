import type { Column } from '../models/columns.ts';

/** The `count` members with the largest values, largest first; among equals, the smaller member first. */
export function largest(members: Int32Array, value: Column, count: number): Int32Array {
  const byValue = (a: number, b: number): number => value[b] - value[a] || a - b;
  if (count * 4 >= members.length) return members.toSorted(byValue).subarray(0, count);
  // Gather candidates above a threshold, which rises each time the buffer is cut back.
  const buffer = new Int32Array(count * 2 + 1024);
  let length = 0;
  let threshold = -Infinity;
  for (let index = 0; index < members.length; index++) {
    if (value[members[index]] <= threshold) continue;
    buffer[length++] = members[index];
    if (length < buffer.length) continue;
    threshold = value[buffer.sort(byValue)[count]];
    length = count + 1;
  }
  return buffer.subarray(0, length).sort(byValue).subarray(0, count);
}
