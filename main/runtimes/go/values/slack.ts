const MIN_BUFFER_BYTES = 256;
const MAX_USED_SHARE = 0.25;

/** Whether slices show so little of a buffer that neither its size class nor `append` explains it. */
export const isMostlyUnused = (used: number, bytes: number): boolean =>
  bytes >= MIN_BUFFER_BYTES && used > 0 && used <= bytes * MAX_USED_SHARE;
