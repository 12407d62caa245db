// A column is stored in chunks, each encoded with the smallest of a few fast codecs.
import type { Column } from '../models/columns.ts';
import { memoize } from '../models/memoize.ts';

const CHUNK_BITS = 16;
export const CHUNK_LENGTH = 1 << CHUNK_BITS;

export type CodecName = 'u8' | 'u16' | 'steps' | 'raw';

export interface EncodedChunk {
  codec: CodecName;
  data: Uint8Array;
}

/** The escape code of `steps` (delta encoding): the value is stored in full, after the deltas. */
const FAR = -0x8000;

const PROBE_LENGTH = 2048;
const MAX_STEPPED_SHARE = 0.8;

const scratch = new ArrayBuffer(CHUNK_LENGTH * (2 + 8));
const scratchSteps = new Int16Array(scratch);
/** The values being encoded, and then the far ones. One type of array keeps that loop fast. */
const wide = new Float64Array(CHUNK_LENGTH);

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Where the whole values start, after `length` steps. */
const farOffset = (length: number): number => Math.ceil(length / 4) * 8;

function viewLike(column: Column, buffer: ArrayBufferLike, offset: number, length: number): Column {
  return column instanceof Int32Array
    ? new Int32Array(buffer, offset, length)
    : new Float64Array(buffer, offset, length);
}

/**
 * Neighbouring objects lie and point near each other, so most values are a 16-bit step from the one
 * before. One far value is an outlier; only a second in a row moves the base for the steps.
 */
function takeSteps(length: number): number {
  let farCount = 0;
  let base = 0;
  let wasFar = true;
  for (let index = 0; index < length; index++) {
    const value = wide[index];
    const step = value - base;
    const isFar = (step << 16) >> 16 !== step || step === FAR;
    scratchSteps[index] = isFar ? FAR : step;
    if (isFar) wide[farCount++] = value;
    if (!isFar || wasFar) base = value;
    wasFar = isFar;
  }
  return farCount;
}

function encodeSteps(values: Column): Uint8Array {
  wide.set(values);
  const farCount = takeSteps(values.length);
  const far = viewLike(values, scratch, farOffset(values.length), farCount);
  far.set(wide.subarray(0, farCount));
  scratchSteps.fill(0, values.length, far.byteOffset / 2);
  return new Uint8Array(scratch, 0, far.byteOffset + far.byteLength);
}

function decodeSteps({ buffer, byteOffset, length }: Uint8Array, target: Column): void {
  const steps = new Int16Array(buffer, byteOffset, target.length);
  const offset = farOffset(target.length);
  const far = viewLike(target, buffer, byteOffset + offset, (length - offset) / target.BYTES_PER_ELEMENT);
  let farCount = 0;
  let base = 0;
  let wasFar = true;
  for (let index = 0; index < target.length; index++) {
    const isFar = steps[index] === FAR;
    const value = isFar ? far[farCount++] : base + steps[index];
    target[index] = value;
    if (!isFar || wasFar) base = value;
    wasFar = isFar;
  }
}

/** All the values' bits together, as far as needed to tell whether they fit in 16. */
function bitsUsed(values: Int32Array): number {
  let bits = 0;
  for (let index = 0; index < values.length && bits >>> 16 === 0; index++) bits |= values[index];
  return bits;
}

/** Steps take long to encode where many values are far, and then save little. */
function isWorthStepping(values: Column): boolean {
  const probe = values.subarray(0, PROBE_LENGTH);
  return probe.length === values.length || encodeSteps(probe).length < probe.byteLength * MAX_STEPPED_SHARE;
}

/** The result's bytes are valid until the next call. `mayStep` allows delta encoding, which is slower to read. */
export function encodeChunk(values: Column, mayStep = true): EncodedChunk {
  const bits = values instanceof Int32Array ? 32 - Math.clz32(bitsUsed(values)) : Infinity;
  if (bits <= 16) {
    const narrow =
      bits <= 8 ? new Uint8Array(scratch, 0, values.length) : new Uint16Array(scratch, 0, values.length);
    narrow.set(values);
    return { codec: bits <= 8 ? 'u8' : 'u16', data: bytesOf(narrow) };
  }
  const data = mayStep && isWorthStepping(values) ? encodeSteps(values) : null;
  return data && data.length < values.byteLength
    ? { codec: 'steps', data }
    : { codec: 'raw', data: bytesOf(values) };
}

/** `target` has the type and length of what was encoded. */
export function decodeChunk({ codec, data }: EncodedChunk, target: Column): void {
  if (codec === 'steps') decodeSteps(data, target);
  else if (codec === 'raw') bytesOf(target).set(data);
  else target.set(codec === 'u8' ? data : new Uint16Array(data.buffer, data.byteOffset, target.length));
}

/** A stored column. `read` fills a target of the chunk's length. */
export interface ColumnReader {
  length: number;
  allocate: (length: number) => Column;
  read: (chunk: number, target: Column) => void;
}

export function wholeColumn({ length, allocate, read }: ColumnReader): Column {
  const column = allocate(length);
  for (let start = 0; start < length; start += CHUNK_LENGTH)
    read(start / CHUNK_LENGTH, column.subarray(start, start + CHUNK_LENGTH));
  return column;
}

/** Yields at least one chunk. They share a buffer, so each is valid only until the next. */
export function* chunksOf({ length, allocate, read }: ColumnReader): Generator<Column> {
  const buffer = allocate(Math.min(length, CHUNK_LENGTH));
  if (length === 0) yield buffer;
  for (let start = 0; start < length; start += CHUNK_LENGTH) {
    const chunk = buffer.subarray(0, length - start);
    read(start / CHUNK_LENGTH, chunk);
    yield chunk;
  }
}

/** Random access to a stored column. It decodes only the chunks that are needed, and caches the latest. */
export class ChunkedColumn {
  private readonly reader: ColumnReader;
  private readonly cachedChunk: (number: number) => Column;
  private lastNumber = -1;
  private last: Column = new Int32Array(0);

  constructor(reader: ColumnReader, cachedChunks: number) {
    this.reader = reader;
    this.cachedChunk = memoize(cachedChunks, (number: number) => {
      const values = reader.allocate(
        Math.max(0, Math.min(CHUNK_LENGTH, reader.length - number * CHUNK_LENGTH)),
      );
      reader.read(number, values);
      return values;
    });
  }

  at(index: number): number {
    return this.chunk(index >>> CHUNK_BITS)[index & (CHUNK_LENGTH - 1)];
  }

  /** A view of a cached chunk if the range lies in one, and otherwise a copy. */
  slice(from: number, to: number): Column {
    const offset = from & (CHUNK_LENGTH - 1);
    if (to > from && offset + to - from <= CHUNK_LENGTH)
      return this.chunk(from >>> CHUNK_BITS).subarray(offset, offset + to - from);
    const joined = this.reader.allocate(to - from);
    for (let at = from; at < to;) {
      const end = Math.min(to, at - (at % CHUNK_LENGTH) + CHUNK_LENGTH);
      joined.set(this.slice(at, end), at - from);
      at = end;
    }
    return joined;
  }

  private chunk(number: number): Column {
    if (number !== this.lastNumber) {
      this.last = this.cachedChunk(number);
      this.lastNumber = number;
    }
    return this.last;
  }
}
