import type { Extent } from '../../models/contents.ts';
import type { WholeValues } from '../../models/whole-values.ts';

/** It is even, so that no UTF-16 unit is split. */
export const BLOCK_BYTES = 2 ** 16;

/** The block of an extent that starts `at` bytes into it. It is short where the dump lacks the rest. */
export const blockOf = (values: WholeValues, { start, bytes }: Extent, at: number): Buffer =>
  values.bytes(start + at, Math.min(BLOCK_BYTES, bytes - at));

export const isShort = (block: Buffer, { bytes }: Extent, at: number): boolean =>
  block.length < Math.min(BLOCK_BYTES, bytes - at);
