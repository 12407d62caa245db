import { readCString, readU64, viewOf } from '../io/input-file.ts';
import type { Elf } from './elf.ts';
import { rankAbove } from './range-index.ts';
import { SymbolSection } from './symbol-section.ts';

export const SHT_SYMTAB = 2;
export const SHT_DYNSYM = 11;

/** Addresses are those stated in the file, without the module's bias. */
export interface ElfSymbol {
  name: string;
  address: number;
  size: number;
}

/** A file's full symbol table or, if it is stripped, its exported symbols. */
export class SymbolTable {
  private readonly section: SymbolSection;

  constructor(elf: Elf) {
    this.section = elf.symbolSection(SHT_SYMTAB) ?? elf.symbolSection(SHT_DYNSYM) ?? new SymbolSection();
  }

  addressOf(name: string): number | null {
    const { entries, names, defined } = this.section;
    // Linkers let a name share the tail of a longer one, so every occurrence is a candidate.
    const needle = Buffer.from(`${name}\0`);
    const starts = new Set<number>();
    for (let at = -1; (at = names.indexOf(needle, at + 1)) >= 0;) starts.add(at);
    if (starts.size === 0) return null;
    const { offsets, addresses } = defined();
    const view = viewOf(entries);
    for (let index = 0; index < offsets.length; index++)
      if (starts.has(view.getUint32(offsets[index], true))) return addresses[index];
    return null;
  }

  /** The last symbol at or below an address, and the first above it. */
  around(address: number): { below: ElfSymbol | null; above: ElfSymbol | null } {
    const { offsets, addresses } = this.section.sorted();
    const next = rankAbove(addresses, address);
    return {
      below: next > 0 ? this.symbol(offsets[next - 1]) : null,
      above: next < offsets.length ? this.symbol(offsets[next]) : null,
    };
  }

  private symbol(at: number): ElfSymbol {
    const { entries, names } = this.section;
    return {
      name: readCString(names, entries.readUInt32LE(at)),
      address: readU64(entries, at + 8),
      size: readU64(entries, at + 16),
    };
  }
}
