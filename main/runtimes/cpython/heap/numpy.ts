// A NumPy array. Only one that owns its data is charged for it; a view refers to its `base`.
import { WORD } from '../../../unwind/shadow/list.ts';
import type { Objects } from '../objects.ts';

// From the end of the header.
const ARRAY = { data: 0, rank: 8, shape: 16, base: 32, dtype: 40, flags: 48 };
const DTYPE = { kind: 8, oldItemBytes: 16, itemBytes: 24 };
const OWNS_DATA = 4;
const MAX_RANK = 64;
/** A small view shows at most this much of its base. */
const SMALL_SHARE = 1 / 16;
const NUMBERS: Partial<Record<string, string>> = { i: 'int', u: 'uint', f: 'float', c: 'complex' };
const OTHERS: Partial<Record<string, string>> = { b: 'bool', O: 'object', U: 'str', S: 'bytes', M: 'datetime64', m: 'timedelta64', V: 'void' }; // prettier-ignore

export interface NumpyArray {
  /** Its dimensions, then its strides. */
  shape: number;
  shapeBytes: number;
  data: number;
  /** Null for a view. */
  dataBytes: number | null;
  holdsObjects: boolean;
  /** Of its items, whoever owns them. */
  bytes: number;
  itemBytes: number;
  /** The `kind` of its `dtype`. */
  kind: string;
}

export function arrayAt({ memory, layout: { header }, hasOldNumpy }: Objects, array: number): NumpyArray {
  const fields = array + header;
  const [shape, dtype] = [memory.word(fields + ARRAY.shape), memory.word(fields + ARRAY.dtype) + header];
  const rank = Math.min(MAX_RANK, memory.u32(fields + ARRAY.rank));
  const itemBytes = memory.u32(dtype + (hasOldNumpy ? DTYPE.oldItemBytes : DTYPE.itemBytes));
  const kind = String.fromCharCode(memory.u8(dtype + DTYPE.kind));
  let bytes = itemBytes;
  for (let axis = 0; axis < rank; axis++) bytes *= memory.word(shape + axis * WORD);
  return {
    shape,
    shapeBytes: 2 * rank * WORD,
    data: memory.word(fields + ARRAY.data),
    dataBytes: memory.u32(fields + ARRAY.flags) & OWNS_DATA ? bytes : null,
    holdsObjects: kind === 'O',
    bytes,
    itemBytes,
    kind,
  };
}

const baseOf = ({ memory, layout }: Objects, array: number): number =>
  memory.word(array + layout.header + ARRAY.base);

export function isSmallView(objects: Objects, array: number): boolean {
  const base = baseOf(objects, array);
  if (base === 0 || objects.kindOf(base) !== 'ndarray') return false;
  return arrayAt(objects, array).bytes < (arrayAt(objects, base).dataBytes ?? 0) * SMALL_SHARE;
}

/** `shape=(5, 3), dtype=float64, view`. */
export function describeArray(objects: Objects, array: number): string {
  const { shape, shapeBytes, dataBytes, itemBytes, kind } = arrayAt(objects, array);
  const sizes = Array.from({ length: shapeBytes / WORD / 2 }, (_, axis) =>
    objects.memory.word(shape + axis * WORD),
  );
  const dtype = NUMBERS[kind] ? `${NUMBERS[kind]}${8 * itemBytes}` : (OTHERS[kind] ?? '?');
  return `shape=(${sizes.join(', ')}${sizes.length === 1 ? ',' : ''}), dtype=${dtype}${dataBytes === null ? ', view' : ''}`;
}
