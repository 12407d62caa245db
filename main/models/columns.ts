import { firstIndex } from '../../shared/util/binary-search.ts';

/** A column of numbers, one for each object, edge or stack. */
export type Column = Int32Array | Float64Array;

/** Smaller buffers are left to the allocator. */
const MIN_SPARE_BYTES = 2 ** 22;
/** Smaller ones are left to the collector: once any buffer is detached, V8 checks for that at every access. */
const MIN_RELEASED_BYTES = 2 ** 21;
const MAX_SPARES = 6;
/** While `recycling`: the largest released buffers, smallest first, with the bytes that they have really used. */
let spares: { buffer: ArrayBuffer; usedBytes: number }[] | null = null;

/**
 * Gives columns' memory back now. The collector would find them only after the next phase had
 * allocated its own, which doubles the peak.
 */
export function release(...columns: ArrayBufferView[]): void {
  for (const { buffer, byteLength } of columns) {
    if (buffer.byteLength < MIN_RELEASED_BYTES) continue;
    // Either way the old buffer is detached, so that using it fails rather than corrupts.
    if (spares === null || byteLength < MIN_SPARE_BYTES) (buffer as ArrayBuffer).transfer(0);
    else {
      spares.push({ buffer: (buffer as ArrayBuffer).transfer(), usedBytes: byteLength });
      spares.sort((a, b) => a.usedBytes - b.usedBytes);
      if (spares.length > MAX_SPARES) spares.shift()?.buffer.transfer(0);
    }
  }
}

/** Lets `newColumn` reuse released memory during some work: clearing it is ten times faster than getting new pages. */
export function recycling<T>(work: () => T): T {
  spares = [];
  try {
    return work();
  } finally {
    for (const { buffer } of spares) buffer.transfer(0);
    spares = null;
  }
}

/** Its values are left over from an earlier use. For a caller that writes them all before it reads any. */
export function unclearedColumn(length: number): Int32Array {
  const bytes = length * Int32Array.BYTES_PER_ELEMENT;
  if (spares === null || bytes < MIN_SPARE_BYTES) return new Int32Array(length);
  const index = spares.findIndex(({ usedBytes }) => usedBytes >= bytes && usedBytes <= bytes * 2);
  if (index >= 0) return new Int32Array(spares.splice(index, 1)[0].buffer, 0, length);
  // Spares that do not fit make way, so that they do not raise the peak.
  for (let freed = 0; freed < bytes && spares.length > 0;) {
    const [{ buffer, usedBytes }] = spares.splice(0, 1);
    buffer.transfer(0);
    freed += usedBytes;
  }
  return new Int32Array(length);
}

/** Zeroed by writing, even if it is new: a page that is read before it is written costs the system twice as much. */
export function newColumn(length: number): Int32Array {
  return unclearedColumn(length).fill(0);
}

/** The same for any numbers. */
export function newFloatColumn(length: number): Float64Array {
  return new Float64Array(length).fill(0);
}

/** The same values in a longer column. The old one must not be used again. */
export function resized<C extends Column>(column: C, length: number): C {
  // `transfer` could do all this, but it touches every page of the new part, which may never be used.
  const longer = column instanceof Int32Array ? new Int32Array(length) : new Float64Array(length);
  longer.set(column.subarray(0, length));
  if (column.byteLength >= MIN_RELEASED_BYTES) (column.buffer as ArrayBuffer).transfer(0);
  return longer as C;
}

/** 0, 1, 2 and so on. */
export function firstIndexes(length: number): Int32Array {
  const indexes = unclearedColumn(length);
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

/** The same for any numbers. It is a class of its own so that each `push` sees one type of array. */
export class FloatList {
  length = 0;
  values: Float64Array = new Float64Array(64);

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

/** Sorts the indexes of `bucketOf` into buckets, keeping their order. A negative bucket means none. */
export function bucketed(bucketOf: Int32Array, bucketCount: number): Buckets {
  const first = new Int32Array(bucketCount + 1);
  for (let index = 0; index < bucketOf.length; index++) if (bucketOf[index] >= 0) first[bucketOf[index]]++;
  for (let bucket = 0; bucket < bucketCount; bucket++) first[bucket + 1] += first[bucket];
  const members = new Int32Array(first[bucketCount]);
  for (let index = bucketOf.length - 1; index >= 0; index--) {
    if (bucketOf[index] >= 0) members[--first[bucketOf[index]]] = index;
  }
  return { first, members };
}

/** `result[i] = column[indexes[i]]`. */
export function gathered<C extends Column>(column: C, indexes: Int32Array): C {
  const { length } = indexes;
  const result = (column instanceof Int32Array ? unclearedColumn(length) : new Float64Array(length)) as C;
  for (let at = 0; at < indexes.length; at++) result[at] = column[indexes[at]];
  return result;
}

/** `result[indexes[i]] = column[i]`, and 0 elsewhere. */
export function scattered<C extends Column>(column: C, indexes: Int32Array, length: number): C {
  const result = (column instanceof Int32Array ? newColumn(length) : new Float64Array(length)) as C;
  for (let at = 0; at < indexes.length; at++) result[indexes[at]] = column[at];
  return result;
}

/** `filter`, without the JavaScript array that it makes of the result on the way. */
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

/** Applies `use` to a column that is needed no further. */
export function spending<C extends Column, T>(column: C, use: (column: C) => T): T {
  const result = use(column);
  release(column);
  return result;
}

const VALUES_PER_CACHE_LINE = 16;

/**
 * Pulls values into the processor's cache. In order, a megabyte takes as long as a few hundred scattered
 * reads. The result means nothing: it only keeps the reads from being optimised away.
 */
export function warm(values: Int32Array | Uint32Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index += VALUES_PER_CACHE_LINE) sum ^= values[index];
  return sum;
}
