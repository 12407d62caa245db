// Small memories laid out by C's rules from the fields of GHC's structs, for versions that we have no core of.
import { Memory } from '../../../../main/target/memory.ts';

const BASE = 0x400000;
const AREA_BYTES = 0x40000;
const AREAS = ['code', 'constants', 'data', 'heap'] as const;
type Area = (typeof AREAS)[number];

/** A word, a narrower integer, or bytes that are aligned like a word. */
export type Field = number | { bytes: number; value: number } | Buffer;
export const u8 = (value: number) => ({ bytes: 1, value });
export const u16 = (value: number) => ({ bytes: 2, value });
export const u32 = (value: number) => ({ bytes: 4, value });
export const words = (count: number) => Buffer.alloc(count * 8);

export function struct(...fields: Field[]) {
  const parts: Buffer[] = [];
  let size = 0;
  const add = (part: Buffer, alignment: number) => {
    const padding = Buffer.alloc(-size & (alignment - 1));
    parts.push(padding, part);
    size += padding.length + part.length;
  };
  for (const field of fields) {
    if (Buffer.isBuffer(field)) {
      add(field, 8);
      continue;
    }
    const { bytes, value } = typeof field === 'number' ? { bytes: 8, value: field } : field;
    const part = Buffer.alloc(8);
    part.writeBigInt64LE(BigInt(value));
    add(part.subarray(0, bytes), bytes);
  }
  add(Buffer.alloc(0), 8);
  return Buffer.concat(parts);
}

export class Image {
  private readonly bytes = Buffer.alloc(AREAS.length * AREA_BYTES);
  private readonly used = Object.fromEntries(AREAS.map((area) => [area, 64]));

  range(area: Area) {
    const start = BASE + AREAS.indexOf(area) * AREA_BYTES;
    return { start, end: start + this.used[area] };
  }

  put(area: Area, ...fields: Field[]) {
    const address = this.range(area).end;
    this.used[area] += struct(...fields).copy(this.bytes, address - BASE);
    return address;
  }

  set(address: number, ...fields: Field[]) {
    struct(...fields).copy(this.bytes, address - BASE);
  }

  text(value: string) {
    return this.put('constants', Buffer.from(`${value}\0`));
  }

  /** Returns the address of the code, which the table precedes. */
  info(type: number, layout = 0) {
    return this.put('code', 0, layout, u32(type), u32(0), 0) + 24;
  }

  isCode = (address: number) => address >= BASE && address < this.range('code').end;

  memory() {
    const source = {
      size: this.bytes.length,
      readInto: (target, offset) => void this.bytes.copy(target, 0, offset, offset + target.length),
    };
    return new Memory([{ start: BASE, end: BASE + this.bytes.length, source, offset: 0 }]);
  }
}
