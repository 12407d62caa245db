/** For how many bytes, up to `most`, two places agree. */
export function sharedLength(
  one: DataView,
  at: number,
  other: DataView,
  otherAt: number,
  most: number,
): number {
  let same = 0;
  // Eight bytes at a time, as floats. Only the two zeros are equal with other bits.
  for (; same + 8 <= most; same += 8) {
    const word = one.getFloat64(at + same, true);
    if (word !== other.getFloat64(otherAt + same, true) || word === 0) break;
  }
  while (same < most && one.getUint8(at + same) === other.getUint8(otherAt + same)) same++;
  return same;
}
