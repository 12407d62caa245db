// A first touch of memory costs more than most passes over it. So a process that waits for the user touches,
// while it waits, what its next answer is likely to need.

/** Smaller buffers come from memory that the allocator has used before. */
const MIN_BYTES = 2 ** 19;
const PAGE_BYTES = 4096;

/** Smallest first. */
let slots: { bytes: number; buffer: ArrayBuffer | null }[] = [];

/** Says what sizes to keep ready, in place of any earlier ones. Nothing is allocated until `fillReserve`. */
export function planReserve(sizes: number[]): void {
  slots = sizes
    .filter((bytes) => bytes >= MIN_BYTES)
    .sort((a, b) => a - b)
    .map((bytes) => ({ bytes, buffer: null }));
}

/** Makes one more buffer ready. False if none was lacking. */
export function fillReserve(): boolean {
  const slot = slots.find(({ buffer }) => buffer === null);
  if (!slot) return false;
  const bytes = new Uint8Array((slot.buffer = new ArrayBuffer(slot.bytes)));
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) bytes[at] = 0;
  return true;
}

/** Zeros, and at least that many: from the reserve if it has a near fit. */
export function newBuffer(bytes: number): ArrayBuffer {
  const slot = slots.find((slot) => slot.buffer && slot.bytes >= bytes && slot.bytes < bytes * 1.5);
  const buffer = slot?.buffer ?? new ArrayBuffer(bytes);
  if (slot) slot.buffer = null;
  return buffer;
}
