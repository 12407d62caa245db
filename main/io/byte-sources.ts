import type { ByteSource } from './input-file.ts';

/** Bytes in memory, such as the vDSO or an unpacked section. */
export class BufferSource implements ByteSource {
  readonly size: number;
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.size = bytes.length;
  }

  readInto(target: Uint8Array, offset: number): void {
    this.bytes.copy(target, 0, offset, offset + target.length);
  }
}

/** A part of a source, cut to what the source holds. */
export function sliceOf(source: ByteSource, start: number, size: number): ByteSource {
  return {
    size: Math.max(0, Math.min(size, source.size - start)),
    readInto: (target, offset) => source.readInto(target, start + offset),
  };
}
