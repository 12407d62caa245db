// How attribute values are encoded. The numbers are those of DWARF 5, section 7.5.6, and GNU's extensions.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';

export const FORM = {
  addr: 0x01, block2: 0x03, block4: 0x04, data2: 0x05, data4: 0x06, data8: 0x07, string: 0x08, block: 0x09,
  block1: 0x0a, data1: 0x0b, flag: 0x0c, sdata: 0x0d, strp: 0x0e, udata: 0x0f, refAddr: 0x10, ref1: 0x11,
  ref2: 0x12, ref4: 0x13, ref8: 0x14, refUdata: 0x15, indirect: 0x16, secOffset: 0x17, exprloc: 0x18,
  flagPresent: 0x19, strx: 0x1a, addrx: 0x1b, refSup4: 0x1c, strpSup: 0x1d, data16: 0x1e, lineStrp: 0x1f,
  refSig8: 0x20, implicitConst: 0x21, loclistx: 0x22, rnglistx: 0x23, refSup8: 0x24, strx1: 0x25, strx2: 0x26,
  strx3: 0x27, strx4: 0x28, addrx1: 0x29, addrx2: 0x2a, addrx3: 0x2b, addrx4: 0x2c,
  gnuAddrIndex: 0x1f01, gnuStrIndex: 0x1f02, gnuRefAlt: 0x1f20, gnuStrpAlt: 0x1f21,
} as const; // prettier-ignore

export const ADDRESS_BYTES = 8;

export interface Encoding {
  version: number;
  offsetBytes: number;
}

/** An attribute before its form is resolved. For an inline string or a block, `raw` is where it starts. */
export interface Value {
  form: number;
  raw: number;
}

/** The bytes that a form always takes, or -1 if they vary. */
export function fixedSize(form: number, { version, offsetBytes }: Encoding): number {
  // prettier-ignore
  switch (form) {
    case FORM.flagPresent: case FORM.implicitConst:
      return 0;
    case FORM.data1: case FORM.flag: case FORM.ref1: case FORM.strx1: case FORM.addrx1:
      return 1;
    case FORM.data2: case FORM.ref2: case FORM.strx2: case FORM.addrx2:
      return 2;
    case FORM.strx3: case FORM.addrx3:
      return 3;
    case FORM.data4: case FORM.ref4: case FORM.refSup4: case FORM.strx4: case FORM.addrx4:
      return 4;
    case FORM.addr: case FORM.data8: case FORM.ref8: case FORM.refSig8: case FORM.refSup8:
      return 8;
    case FORM.data16:
      return 16;
    case FORM.refAddr:
      return version === 2 ? ADDRESS_BYTES : offsetBytes;
    case FORM.strp: case FORM.secOffset: case FORM.strpSup: case FORM.lineStrp: case FORM.gnuRefAlt:
    case FORM.gnuStrpAlt:
      return offsetBytes;
    default:
      return -1;
  }
}

export const isBlock = (form: number): boolean =>
  form === FORM.exprloc ||
  form === FORM.block1 ||
  form === FORM.block ||
  form === FORM.block2 ||
  form === FORM.block4;

export function readBlockLength(cursor: Cursor, form: number): number {
  if (form === FORM.block || form === FORM.exprloc) return cursor.uleb();
  return form === FORM.block1 ? cursor.u8() : form === FORM.block2 ? cursor.u16() : cursor.u32();
}

/** A constant with all its 64 bits. Only its user knows whether one of a fixed size has a sign. */
export function readExact(
  cursor: Cursor,
  form: number,
  encoding: Encoding,
  isSigned: boolean,
): bigint | null {
  if (form === FORM.udata || form === FORM.sdata) {
    const start = cursor.position;
    cursor.uleb();
    const length = cursor.position - start;
    cursor.position = start;
    const bits = cursor.bytes(length).reduceRight((high, byte) => (high << 7n) | BigInt(byte & 0x7f), 0n);
    return form === FORM.sdata ? BigInt.asIntN(7 * length, bits) : bits;
  }
  if (form !== FORM.data1 && (form < FORM.data2 || form > FORM.data8)) return null;
  const size = fixedSize(form, encoding);
  const bits = cursor.bytes(size).reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
  return isSigned ? BigInt.asIntN(8 * size, bits) : bits;
}

export function readRaw(cursor: Cursor, form: number, encoding: Encoding): number {
  const size = fixedSize(form, encoding);
  if (size >= 0) return cursor.unsigned(size);
  // prettier-ignore
  switch (form) {
    case FORM.udata: case FORM.refUdata: case FORM.strx: case FORM.addrx: case FORM.loclistx:
    case FORM.rnglistx: case FORM.gnuAddrIndex: case FORM.gnuStrIndex:
      return cursor.uleb();
    case FORM.sdata:
      return cursor.sleb();
    case FORM.block: case FORM.exprloc: case FORM.block1: case FORM.block2: case FORM.block4: {
      const start = cursor.position;
      cursor.skip(readBlockLength(cursor, form));
      return start;
    }
    case FORM.string: {
      const start = cursor.position;
      cursor.skipString();
      return start;
    }
    default:
      throw new InputError('a value is in an unknown form.');
  }
}

export function isAddressIndex(form: number): boolean {
  return form === FORM.addrx || form === FORM.gnuAddrIndex || (form >= FORM.addrx1 && form <= FORM.addrx4);
}

export function isStringIndex(form: number): boolean {
  return form === FORM.strx || form === FORM.gnuStrIndex || (form >= FORM.strx1 && form <= FORM.strx4);
}

/** It refers to an entry of the file that dwz has moved common entries to. */
export const isSharedReference = (form: number): boolean =>
  form === FORM.gnuRefAlt || form === FORM.refSup4 || form === FORM.refSup8;
