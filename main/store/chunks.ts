// A column is stored in chunks, each in the narrowest form that holds its values.
import type { Column } from '../models/columns.ts';

export const CHUNK_BITS = 17;
export const CHUNK_LENGTH = 1 << CHUNK_BITS;

export type Chunk = Uint8Array | Uint16Array | Column;

interface Codec {
  encode(values: Column): Uint8Array;
  decode(bytes: Uint8Array): Chunk;
}

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Chunk;
}

const scratch = new ArrayBuffer(CHUNK_LENGTH * Float64Array.BYTES_PER_ELEMENT);

/** The array's own little-endian bytes. What `encode` returns is valid until its next call. */
function raw(Type: ArrayType): Codec {
  const width = Type.BYTES_PER_ELEMENT;
  return {
    encode(values) {
      if (values.BYTES_PER_ELEMENT === width)
        return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
      new Type(scratch, 0, values.length).set(values);
      return new Uint8Array(scratch, 0, values.length * width);
    },
    decode: (bytes) => new Type(bytes.buffer, bytes.byteOffset, bytes.length / width),
  };
}

export const CODECS = {
  u8: raw(Uint8Array),
  u16: raw(Uint16Array),
  i32: raw(Int32Array),
  f64: raw(Float64Array),
};
export type CodecName = keyof typeof CODECS;

export function codecFor(values: Column): CodecName {
  if (values instanceof Float64Array) return 'f64';
  let bits = 0;
  for (let index = 0; index < values.length && bits >>> 16 === 0; index++) bits |= values[index];
  return bits >>> 8 === 0 ? 'u8' : bits >>> 16 === 0 ? 'u16' : 'i32';
}

const CACHED_CHUNKS = 64;

/** Reads single values of a stored column, loading only the chunks that hold them. */
export class ChunkedColumn {
  private readonly load: (chunk: number) => Chunk;
  private readonly cache = new Map<number, Chunk>();
  private lastNumber = -1;
  private last: Chunk = new Uint8Array(0);

  constructor(load: (chunk: number) => Chunk) {
    this.load = load;
  }

  at(index: number): number {
    const number = index >>> CHUNK_BITS;
    if (number !== this.lastNumber) {
      this.last = this.cache.get(number) ?? this.load(number);
      this.lastNumber = number;
      this.cache.set(number, this.last);
      if (this.cache.size > CACHED_CHUNKS) this.cache.delete(this.cache.keys().next().value as number);
    }
    return this.last[index & (CHUNK_LENGTH - 1)];
  }
}
