// A process's memory, and beside it the values that were not in memory. So every value has an address.
import type { Words } from '../containers/container.ts';
import type { Member } from '../dwarf/type-parts.ts';
import type { Type } from '../dwarf/type.ts';
import type { Piece, Place } from './evaluate.ts';
import { bitsOf, bytesOf } from './operands.ts';
import { attempt, UnknownValue } from './unknown-value.ts';

export interface Value {
  type: Type;
  address: number;
  /** Of a bit-field. */
  bits?: Member<Type>['bits'];
  /** Of a row of an array of several dimensions: how many of those are already chosen. */
  dimension?: number;
}

export interface DumpedBytes {
  /** How many bytes can be read from an address without a gap. */
  extent(address: number): number;
  /** Cut short where the dump has a gap. */
  bytes(address: number, length: number): Buffer;
}

/** Above any address of a process. */
const ASSEMBLED = 2 ** 52;
const MAX_ASSEMBLED_BYTES = 2 ** 16;

interface Assembled {
  bytes: Buffer;
  /** By byte. */
  unknown: (UnknownValue | undefined)[];
}

export const isInMemory = (address: number): boolean => address < ASSEMBLED;

/** Unlike other `Words`, it throws an `UnknownValue` for what it lacks. */
export class ValueMemory implements Words {
  private readonly dumped: DumpedBytes;
  private readonly assembled: Assembled[] = [];

  constructor(dumped: DumpedBytes) {
    this.dumped = dumped;
  }

  /** The address of a value of `size` bytes. */
  place(pieces: Piece[], size: number): number {
    const [{ place, bitCount }] = pieces;
    if (bitCount === null && place instanceof UnknownValue) throw place;
    if (bitCount === null && 'address' in place) return this.pointee(place.address);
    if (size > MAX_ASSEMBLED_BYTES) throw new UnknownValue('unsupported');
    const unknown = new Array<UnknownValue | undefined>(size).fill(undefined);
    let [bits, done] = [0n, 0];
    for (const piece of pieces) {
      const count = Math.min(piece.bitCount ?? Infinity, 8 * size - done);
      const own = attempt(() => this.bitsAt(piece.place, piece.bitOffset, count));
      if (own instanceof UnknownValue) unknown.fill(own, done >> 3, Math.ceil((done + count) / 8));
      else bits |= own << BigInt(done);
      done += count;
    }
    unknown.fill(new UnknownValue('optimised out'), Math.ceil(done / 8));
    return (
      ASSEMBLED + (this.assembled.push({ bytes: bytesOf(bits, size), unknown }) - 1) * MAX_ASSEMBLED_BYTES
    );
  }

  /** No pointer of the program's leads to an assembled value. */
  pointee(pointer: bigint): number {
    if (pointer >= ASSEMBLED) throw new UnknownValue('missing');
    return Number(pointer);
  }

  extent(address: number): number {
    if (isInMemory(address)) return address >= 0 ? this.dumped.extent(address) : 0;
    const [value, offset] = this.assembledAt(address);
    return value ? Math.max(0, value.bytes.length - offset) : 0;
  }

  /** Why none of a value is known, if that is so. */
  absence(address: number, length: number): UnknownValue | null {
    if (length === 0) return null;
    if (this.extent(address) === 0) return new UnknownValue('missing');
    const [value, offset] = isInMemory(address) ? [] : this.assembledAt(address);
    const unknown = value?.unknown.slice(offset, (offset ?? 0) + length);
    return unknown?.every(Boolean) ? (unknown[0] ?? null) : null;
  }

  read(address: number, length: number): Buffer {
    if (this.extent(address) < length) throw new UnknownValue('missing');
    if (isInMemory(address) || length === 0) return this.dumped.bytes(address, length);
    const [value, offset] = this.assembledAt(address) as [Assembled, number];
    const unknown = value.unknown.slice(offset, offset + length).find(Boolean);
    if (unknown) throw unknown;
    return value.bytes.subarray(offset, offset + length);
  }

  bits(address: number, length: number): bigint {
    return bitsOf(this.read(address, length));
  }

  word(address: number): number {
    return Number(this.read(address, 8).readBigUInt64LE());
  }

  u32(address: number): number {
    return this.read(address, 4).readUInt32LE();
  }

  u16(address: number): number {
    return this.read(address, 2).readUInt16LE();
  }

  u8(address: number): number {
    return this.read(address, 1)[0];
  }

  private assembledAt(address: number): [Assembled | undefined, number] {
    const offset = address - ASSEMBLED;
    return [this.assembled.at(Math.floor(offset / MAX_ASSEMBLED_BYTES)), offset % MAX_ASSEMBLED_BYTES];
  }

  private bitsAt(place: Place, offset: number, count: number): bigint {
    if (place instanceof UnknownValue) throw place;
    const all =
      'bits' in place
        ? place.bits
        : 'bytes' in place
          ? bitsOf(place.bytes)
          : this.bits(
              this.pointee(place.address),
              Math.min(Math.ceil((offset + count) / 8), MAX_ASSEMBLED_BYTES),
            );
    return BigInt.asUintN(count, all >> BigInt(Math.min(offset, 8 * MAX_ASSEMBLED_BYTES)));
  }
}
