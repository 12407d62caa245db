// A NumPy array. Only one that owns its data is charged for it; a view refers to its `base`.
import { WORD } from '../../../unwind/shadow/list.ts';
import type { Objects } from '../objects.ts';

// From the end of the header.
const ARRAY = { data: 0, rank: 8, shape: 16, dtype: 40, flags: 48 };
const DTYPE = { kind: 8, oldItemBytes: 16, itemBytes: 24 };
const OWNS_DATA = 4;
const MAX_RANK = 64;

export interface NumpyArray {
  /** Its dimensions, then its strides. */
  shape: number;
  shapeBytes: number;
  data: number;
  /** Null for a view. */
  dataBytes: number | null;
  holdsObjects: boolean;
}

/** `isOld` for NumPy 1. */
export function arrayAt({ memory, layout: { header } }: Objects, array: number, isOld: boolean): NumpyArray {
  const fields = array + header;
  const [shape, dtype] = [memory.word(fields + ARRAY.shape), memory.word(fields + ARRAY.dtype) + header];
  const rank = Math.min(MAX_RANK, memory.u32(fields + ARRAY.rank));
  let bytes = memory.u32(dtype + (isOld ? DTYPE.oldItemBytes : DTYPE.itemBytes));
  for (let axis = 0; axis < rank; axis++) bytes *= memory.word(shape + axis * WORD);
  return {
    shape,
    shapeBytes: 2 * rank * WORD,
    data: memory.word(fields + ARRAY.data),
    dataBytes: memory.u32(fields + ARRAY.flags) & OWNS_DATA ? bytes : null,
    holdsObjects: memory.u8(dtype + DTYPE.kind) === 'O'.charCodeAt(0),
  };
}
