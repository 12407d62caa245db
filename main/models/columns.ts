import { firstIndex } from '../../shared/util/binary-search.ts';
import { MIN_RELEASED_BYTES } from './release-threshold.ts';

/** A column of numbers, one for each object, edge or stack. */
export type Column = Int32Array | Float64Array;

/**
 * Frees columns now. The garbage collector would find them only after the next phase had allocated its own,
 * which doubles the peak. A shared column is left alone.
 *
 * Nothing throws if one is indexed afterwards: every view of its buffer has length 0, reads `undefined` and
 * ignores writes. Small columns are not freed, so the tests lower the threshold to catch such a use.
 */
export function release(...columns: ArrayBufferView[]): void {
  for (const { buffer } of columns)
    if (buffer instanceof ArrayBuffer && buffer.byteLength >= MIN_RELEASED_BYTES && !buffer.detached)
      buffer.transfer(0);
}

/** Writes the zeros, since a fresh page that is read before it is written costs two page faults. */
export const newColumn = (length: number): Int32Array => new Int32Array(length).fill(0);

/** `newColumn` for floats. */
export const newFloatColumn = (length: number): Float64Array => new Float64Array(length).fill(0);

const isShared = ({ buffer }: Column): boolean => !(buffer instanceof ArrayBuffer);

/** A column that worker threads can read. It cannot be released. Room that is never written takes no memory. */
export const newSharedColumn = (length: number): Int32Array =>
  new Int32Array(new SharedArrayBuffer(length * 4));

/** `newSharedColumn` for bytes. */
export const newSharedBytes = (length: number): Uint8Array => new Uint8Array(new SharedArrayBuffer(length));

const newSharedLike = <C extends Column>(column: C, length: number): C =>
  (column instanceof Int32Array
    ? newSharedColumn(length)
    : new Float64Array(new SharedArrayBuffer(length * 8))) as C;

/** The same values in a shared column. The old one is released. */
export function shared<C extends Column>(column: C): C {
  if (isShared(column)) return column;
  const copy = newSharedLike(column, column.length);
  copy.set(column);
  release(column);
  return copy;
}

/** The same values in a longer column. The old one is released. */
export function resized<C extends Column>(column: C, length: number): C {
  // `transfer` could do all this, but it touches every page of the new part, which may never be used.
  const longer = isShared(column)
    ? newSharedLike(column, length)
    : column instanceof Int32Array
      ? new Int32Array(length)
      : new Float64Array(length);
  longer.set(column.subarray(0, length));
  release(column);
  return longer as C;
}

/** 0, 1, 2 and so on. */
export function firstIndexes(length: number): Int32Array {
  const indexes = new Int32Array(length);
  for (let index = 0; index < length; index++) indexes[index] = index;
  return indexes;
}

export function newColumns(count: number, length: number): Int32Array[] {
  return Array.from({ length: count }, () => newColumn(length));
}

/** A zeroed column that can hold sizes up to `largest`, at half the memory when they are under 2 GiB. */
export function sizeColumn(length: number, largest: number): Column {
  return largest < 2 ** 31 ? newColumn(length) : new Float64Array(length);
}

/** A column of integers whose final length is not known. */
export class IntList {
  length = 0;
  values: Int32Array;

  constructor(expectedLength = 0) {
    this.values = new Int32Array(expectedLength + 64);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.values = resized(this.values, this.length * 2);
    this.values[this.length++] = value;
  }

  pushPair(first: number, second: number): void {
    if (this.length + 2 > this.values.length) this.values = resized(this.values, this.values.length * 2);
    this.values[this.length++] = first;
    this.values[this.length++] = second;
  }

  toColumn(): Int32Array {
    return this.values.subarray(0, this.length);
  }
}

/** `IntList` for floats. It is a separate class so that each `push` sees one type of array. */
export class FloatList {
  length = 0;
  values: Float64Array;

  constructor(expectedLength = 0) {
    this.values = new Float64Array(expectedLength + 64);
  }

  push(value: number): void {
    if (this.length === this.values.length) this.values = resized(this.values, this.length * 2);
    this.values[this.length++] = value;
  }

  toColumn(): Float64Array {
    return this.values.subarray(0, this.length);
  }
}

/** The members of each bucket: those of bucket `b` are `members[first[b]]` up to `members[first[b + 1]]`. */
export interface Buckets {
  first: Int32Array;
  members: Int32Array;
}

export const membersOf = ({ first, members }: Buckets, bucket: number): Int32Array =>
  members.subarray(first[bucket], first[bucket + 1]);

/** Sorts the indexes of `bucketOf` into buckets, keeping their order, or `order`'s if given. A negative bucket means none. */
export function bucketed(bucketOf: Int32Array, bucketCount: number, order?: Int32Array): Buckets {
  const { length } = order ?? bucketOf;
  const first = new Int32Array(bucketCount + 1);
  for (let at = 0; at < length; at++) {
    const bucket = bucketOf[order ? order[at] : at];
    if (bucket >= 0) first[bucket]++;
  }
  for (let bucket = 0; bucket < bucketCount; bucket++) first[bucket + 1] += first[bucket];
  const members = new Int32Array(first[bucketCount]);
  for (let at = length - 1; at >= 0; at--) {
    const index = order ? order[at] : at;
    if (bucketOf[index] >= 0) members[--first[bucketOf[index]]] = index;
  }
  return { first, members };
}

/**
 * A column of the type of another. Fresh memory costs as much as a pass over it, so it is made of `spare`, which the
 * caller has no more use for, if that fits. Its values are then arbitrary.
 */
export function columnLike<C extends Column>(column: C, length: number, spare?: Column): C {
  if (
    spare?.constructor === column.constructor &&
    spare.buffer.byteLength >= length * spare.BYTES_PER_ELEMENT
  )
    return (
      column instanceof Int32Array
        ? new Int32Array(spare.buffer, 0, length)
        : new Float64Array(spare.buffer, 0, length)
    ) as C;
  if (spare) release(spare);
  return (column instanceof Int32Array ? new Int32Array(length) : new Float64Array(length)) as C;
}

/** `result[i] = column[indexes[i]]`. */
export function gathered<C extends Column>(column: C, indexes: Int32Array, spare?: Column): C {
  const result = columnLike(column, indexes.length, spare);
  for (let at = 0; at < indexes.length; at++) result[at] = column[indexes[at]];
  return result;
}

/** `result[indexes[i]] = column[i]`, and 0 elsewhere. No index may come twice. */
export function scattered<C extends Column>(
  column: C,
  indexes: Int32Array,
  length: number,
  spare?: Column,
): C {
  const result = columnLike(column, length, spare);
  if (spare && indexes.length < length) result.fill(0);
  for (let at = 0; at < indexes.length; at++) result[indexes[at]] = column[at];
  return result;
}

/** Like `filter`, which is slower because it collects the result in a JavaScript array first. */
export function keptWhere(values: Int32Array, isKept: (value: number) => boolean): Int32Array {
  const kept = new Int32Array(values.length);
  let length = 0;
  for (let at = 0; at < values.length; at++) if (isKept(values[at])) kept[length++] = values[at];
  return kept.subarray(0, length);
}

/** Whether an ascending column has a value. */
export function hasSorted(column: Column, value: number): boolean {
  return column[firstIndex(column.length, (at) => column[at] >= value)] === value;
}

const VALUES_PER_CACHE_LINE = 16;

/**
 * Prefetches values into the CPU cache. Reading a megabyte sequentially takes as long as a few hundred
 * random reads. The result only keeps the reads from being optimised away.
 */
export function warm(values: Int32Array | Uint32Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index += VALUES_PER_CACHE_LINE) sum ^= values[index];
  return sum;
}
