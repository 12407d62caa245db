/**
 * Tells when a walk along links has come round, in constant memory. It is asked of each node in turn, and may let
 * some pass twice. Brent's method: the landmark moves on at each power of two.
 */
export function cycleTest(): (node: number) => boolean {
  let [landmark, count] = [0, 0];
  return (node) => {
    if (node === landmark) return true;
    count++;
    if ((count & (count - 1)) === 0) landmark = node;
    return false;
  };
}
