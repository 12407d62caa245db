// The type descriptors that every Go program has. Those of the runtime's own structs give their layouts.
import { InputError } from '../../../shared/input/problems.ts';
import type { Memory } from '../../target/memory.ts';
import type { AddressRange } from '../../target/module.ts';

/** Offsets in `abi.Type`. What is particular to a kind follows at `rest`. */
export const TYPE = { size: 0, pointerBytes: 8, flags: 20, kind: 23, gcData: 32, name: 40, rest: 48 };
export const KIND = { int: 2, uint: 7, uintptr: 12, string: 24, struct: 25, mask: 31 };
const FLAG_EXTRA_STAR = 2;
const STRUCT_FIELDS = TYPE.rest + 8;
const FIELD = { name: 0, type: 8, offset: 16, size: 24 };
const MAX_FIELDS = 2 ** 14;
const MAX_TYPE_BYTES = 2 ** 30;
const RUNTIME_PREFIX = '*runtime.';

export interface StructField {
  name: string;
  /** The address of its descriptor. */
  type: number;
  offset: number;
}

/** Types go by the run-time addresses of their descriptors. */
export class Descriptors {
  readonly range: AddressRange;
  private readonly memory: Memory;
  private readonly structs = new Map<string, number>();

  constructor(memory: Memory, range: AddressRange) {
    this.memory = memory;
    this.range = range;
    const { start, end } = range;
    const length = Math.max(0, Math.min(end - start, memory.extent(start), MAX_TYPE_BYTES));
    const bytes = Buffer.allocUnsafeSlow(length);
    memory.readInto(bytes, start);
    // No table lists them all.
    for (let at = 0; at + STRUCT_FIELDS + FIELD.size <= length; at += 8) {
      if ((bytes[at + TYPE.kind] & KIND.mask) !== KIND.struct) continue;
      const name = bytes.readUInt32LE(at + TYPE.name);
      if (bytes.toString('latin1', name + 2, name + 2 + RUNTIME_PREFIX.length) !== RUNTIME_PREFIX) continue;
      const own = this.nameOf(start + at);
      // Another package may be called `runtime` too.
      if (this.textAt(memory.word(start + at + TYPE.rest)) === 'runtime') this.structs.set(own, start + at);
    }
  }

  sizeOf(type: number): number {
    return this.memory.word(type + TYPE.size);
  }

  /** As in `reflect.Kind`. */
  kindOf(type: number): number {
    return this.memory.u8(type + TYPE.kind) & KIND.mask;
  }

  /** `main.Session`, `[]*http.Cookie`. Empty for a type that was made at run time. */
  nameOf(type: number): string {
    const { memory, range } = this;
    if (type < range.start || type >= range.end) return '';
    const name = this.textAt(range.start + memory.i32(type + TYPE.name));
    return memory.u8(type + TYPE.flags) & FLAG_EXTRA_STAR ? name.slice(1) : name;
  }

  fieldsOf(struct: number): StructField[] {
    const { memory } = this;
    const first = memory.word(struct + STRUCT_FIELDS);
    return Array.from(
      { length: Math.min(memory.word(struct + STRUCT_FIELDS + 8), MAX_FIELDS) },
      (_, index) => {
        const field = first + index * FIELD.size;
        return {
          name: this.textAt(memory.word(field + FIELD.name)),
          type: memory.word(field + FIELD.type),
          offset: memory.word(field + FIELD.offset),
        };
      },
    );
  }

  /** Of a struct of the runtime's, such as `mspan`. Null if the linker left it out. */
  runtimeStruct(name: string): number | null {
    return this.structs.get(`runtime.${name}`) ?? null;
  }

  /** A path such as `sched.sp` goes through embedded structs. Null if there is no such field. */
  offsetOf(struct: string, path: string): number | null {
    let [type, offset] = [this.runtimeStruct(struct), 0];
    for (const name of path.split('.')) {
      const fields = type !== null && this.kindOf(type) === KIND.struct ? this.fieldsOf(type) : [];
      const field = fields.find((one) => one.name === name);
      if (!field) return null;
      [type, offset] = [field.type, offset + field.offset];
    }
    return offset;
  }

  /** Refuses by name a field that this release does not have. */
  offsets<Path extends string>(struct: string, ...paths: Path[]): Record<Path, number> {
    const entries = paths.map((path) => {
      const offset = this.offsetOf(struct, path);
      if (offset === null) throw new InputError(`its Go runtime has no field ${struct}.${path}.`);
      return [path, offset];
    });
    return Object.fromEntries(entries) as Record<Path, number>;
  }

  /** An `abi.Name`: a byte of flags, a varint length and the text. */
  private textAt(address: number): string {
    const { memory } = this;
    const first = memory.u8(address + 1);
    const [length, skipped] = first < 0x80 ? [first, 2] : [(first & 0x7f) | (memory.u8(address + 2) << 7), 3];
    return memory.bytes(address + skipped, length).toString();
  }
}
