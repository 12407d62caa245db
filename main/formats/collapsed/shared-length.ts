/** Compares eight bytes at once, as floats. Only the two zeros are equal with other bits. */
function isSameWord(one: DataView, at: number, other: DataView, otherAt: number): boolean {
  const word = one.getFloat64(at, true);
  return word === other.getFloat64(otherAt, true) && word !== 0;
}

/** The length of the common prefix of the bytes at two offsets, up to `most`. */
export function sharedLength(
  one: DataView,
  at: number,
  other: DataView,
  otherAt: number,
  most: number,
): number {
  let same = 0;
  // Each turn of a loop checks its views again, which costs as much as a comparison.
  while (
    same + 32 <= most &&
    isSameWord(one, at + same, other, otherAt + same) &&
    isSameWord(one, at + same + 8, other, otherAt + same + 8) &&
    isSameWord(one, at + same + 16, other, otherAt + same + 16) &&
    isSameWord(one, at + same + 24, other, otherAt + same + 24)
  )
    same += 32;
  while (same + 8 <= most && isSameWord(one, at + same, other, otherAt + same)) same += 8;
  while (same < most && one.getUint8(at + same) === other.getUint8(otherAt + same)) same++;
  return same;
}
