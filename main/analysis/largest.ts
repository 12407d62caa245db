import { bucketed, type Column, gathered } from '../models/columns.ts';

const RADIX = 2 ** 16;

/** All of them, by a radix sort, since comparing millions takes many seconds. Equals keep their order. */
export function largestFirst(members: Int32Array, bytes: Column): Int32Array {
  const digits = new Int32Array(members.length);
  let order = members;
  for (let unit = 1, most = 1; unit <= most; unit *= RADIX) {
    for (let at = 0; at < order.length; at++) {
      most = Math.max(most, bytes[order[at]]);
      digits[at] = RADIX - 1 - ((bytes[order[at]] / unit) & (RADIX - 1));
    }
    order = gathered(order, bucketed(digits, RADIX).members);
  }
  return order;
}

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
