import { firstIndex } from '../../shared/util/binary-search.ts';
import { readCString, readU64 } from '../io/input-file.ts';
import type { Elf } from './elf.ts';

export const SHT_SYMTAB = 2;
export const SHT_DYNSYM = 11;
export const SYMBOL_BYTES = 24;
export const STT_OBJECT = 1;
const STT_FUNC = 2;

/** Addresses are those stated in the file, without the module's bias. */
export interface ElfSymbol {
  name: string;
  address: number;
  size: number;
}

export interface SymbolSection {
  entries: Buffer;
  names: Buffer;
}

export function readSymbolSection(elf: Elf, type: number): SymbolSection | null {
  const table = elf.sections.find((section) => section.type === type);
  const strings = table && elf.sections.at(table.link);
  return table && strings ? { entries: elf.contents(table), names: elf.contents(strings) } : null;
}

/** A file's full symbol table or, if it is stripped, its exported symbols. */
export class SymbolTable {
  private readonly entries: Buffer = Buffer.alloc(0);
  private readonly names: Buffer = Buffer.alloc(0);
  /** The defined functions and objects. */
  private readonly defined: Int32Array;
  private readonly addresses: Float64Array;
  private sorted = false;

  constructor(elf: Elf) {
    const table = readSymbolSection(elf, SHT_SYMTAB) ?? readSymbolSection(elf, SHT_DYNSYM);
    if (table) {
      this.entries = table.entries;
      this.names = table.names;
    }
    const count = Math.floor(this.entries.length / SYMBOL_BYTES);
    const defined = new Int32Array(count);
    this.addresses = new Float64Array(count);
    let definedCount = 0;
    for (let index = 0, at = 0; index < count; index++, at += SYMBOL_BYTES) {
      const kind = this.entries[at + 4] & 0xf;
      if ((kind !== STT_OBJECT && kind !== STT_FUNC) || this.entries.readUInt16LE(at + 6) === 0) continue;
      this.addresses[index] = readU64(this.entries, at + 8);
      defined[definedCount++] = index;
    }
    this.defined = defined.subarray(0, definedCount);
  }

  addressOf(name: string): number | null {
    // Linkers let a name share the tail of a longer one, so every occurrence is a candidate.
    const needle = Buffer.from(`${name}\0`);
    const offsets = new Set<number>();
    for (let at = -1; (at = this.names.indexOf(needle, at + 1)) >= 0;) offsets.add(at);
    if (offsets.size === 0) return null;
    const index = this.defined.find((entry) => offsets.has(this.entries.readUInt32LE(entry * SYMBOL_BYTES)));
    return index === undefined ? null : this.addresses[index];
  }

  /** The last symbol at or below an address, and the first above it. */
  around(address: number): { below: ElfSymbol | null; above: ElfSymbol | null } {
    const { addresses, defined } = this;
    if (!this.sorted) defined.sort((a, b) => addresses[a] - addresses[b]);
    this.sorted = true;
    const next = firstIndex(defined.length, (rank) => addresses[defined[rank]] > address);
    return {
      below: next > 0 ? this.symbol(defined[next - 1]) : null,
      above: next < defined.length ? this.symbol(defined[next]) : null,
    };
  }

  private symbol(index: number): ElfSymbol {
    return {
      name: readCString(this.names, this.entries.readUInt32LE(index * SYMBOL_BYTES)),
      address: this.addresses[index],
      size: readU64(this.entries, index * SYMBOL_BYTES + 16),
    };
  }
}
