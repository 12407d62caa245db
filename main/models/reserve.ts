// A first touch of memory costs more than most passes over it. So a process that waits for the user touches,
// while it waits, what its next answer is likely to need.

/** Smaller buffers come from memory that the allocator has used before. */
const MIN_BYTES = 2 ** 19;
const STEP_BYTES = 2 ** 20;

/** Smallest first. */
let slots: { bytes: number; touched: number; buffer: ArrayBuffer | null }[] = [];

/** Says what sizes to keep ready, in place of any earlier ones. Nothing is allocated until `fillReserve`. */
export function planReserve(sizes: number[]): void {
  slots = sizes
    .filter((bytes) => bytes >= MIN_BYTES)
    .sort((a, b) => a - b)
    .map((bytes) => ({ bytes, touched: 0, buffer: null }));
}

/** Touches a little more, so that a question waits for no more than that. False if nothing was lacking. */
export function fillReserve(): boolean {
  const slot = slots.find(({ bytes, touched }) => touched < bytes);
  if (!slot) return false;
  new Uint8Array((slot.buffer ??= new ArrayBuffer(slot.bytes))).fill(
    0,
    slot.touched,
    slot.touched + STEP_BYTES,
  );
  slot.touched += STEP_BYTES;
  return true;
}

/** Zeros, and at least that many. Null if the reserve has no near fit. */
export function reserved(bytes: number): ArrayBuffer | null {
  const slot = slots.find((slot) => slot.buffer && slot.bytes >= bytes && slot.bytes < bytes * 1.5);
  if (!slot) return null;
  const { buffer } = slot;
  Object.assign(slot, { touched: 0, buffer: null });
  return buffer;
}

export const newBuffer = (bytes: number): ArrayBuffer => reserved(bytes) ?? new ArrayBuffer(bytes);
