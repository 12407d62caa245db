// Finds the symbol that owns an instruction, among one or more symbol tables.
import { lazy } from '../../shared/util/lazy.ts';
import { readCString, readU64, viewOf } from '../io/input-file.ts';
import { type Elf, SHF_EXECINSTR } from './elf.ts';
import { RangeIndex } from './range-index.ts';
import { STT_FUNC, SYMBOL_BYTES, SymbolSection } from './symbol-section.ts';
import { type ElfSymbol, SHT_DYNSYM } from './symbols.ts';

const SHT_GNU_VERSYM = 0x6fffffff;
const VERSION_HIDDEN = 0x80;
const STT_NOTYPE = 0;
const STT_GNU_IFUNC = 10;
const STB_LOCAL = 0;
const STB_WEAK = 2;
/** Folding identical code can give one address thousands of names. */
const MAX_ALIASES = 32;
/** AArch64's marks for code and data, and the assembler's own labels. */
const MARKER = /^(?:\$[xd][.\0]|\.L|\0|$)/;
const MARKER_BYTES = 3;

interface Alias extends ElfSymbol {
  isIndirect: boolean;
  /** Compared in order; lower is better. */
  demerits: number[];
}

class Table {
  /** The values are offsets into `entries`. */
  private readonly sized = new RangeIndex<number>();
  /** Symbols without a size, as hand-written assembly leaves them. */
  private readonly labels: number[] = [];
  private readonly aliases = new Map<number, Alias>();
  private readonly elf: Elf;
  private readonly entries: Buffer;
  readonly names: Buffer;
  private readonly versions?: Buffer;

  constructor(elf: Elf, type: number) {
    const { entries, names } = elf.symbolSection(type) ?? new SymbolSection();
    const { sections } = elf;
    const versions = type === SHT_DYNSYM && sections.find((section) => section.type === SHT_GNU_VERSYM);
    this.elf = elf;
    this.entries = entries;
    this.names = names;
    if (versions) this.versions = elf.contents(versions);
    const view = viewOf(entries);
    const isCode = Uint8Array.from(sections, ({ flags }) => (flags & SHF_EXECINSTR ? 1 : 0));
    for (let at = 0; at + SYMBOL_BYTES <= entries.length; at += SYMBOL_BYTES) {
      const kind = entries[at + 4] & 0xf;
      // GHC marks some code as objects, so the section decides.
      if (isCode[view.getUint16(at + 6, true)] !== 1 || (kind > STT_FUNC && kind !== STT_GNU_IFUNC)) continue;
      const address = view.getUint32(at + 12, true) * 2 ** 32 + view.getUint32(at + 8, true);
      const size = view.getUint32(at + 20, true) * 2 ** 32 + view.getUint32(at + 16, true);
      if (size > 0) this.sized.add(address, address + size, at);
      else this.labels.push(at);
    }
  }

  /** Each label reaches to the end of its section. Most programs never need them. */
  private readonly unsized = lazy(() => {
    const index = new RangeIndex<number>();
    for (const at of this.labels) {
      const section = this.elf.sections[this.entries.readUInt16LE(at + 6)];
      const address = readU64(this.entries, at + 8);
      const start = this.entries.readUInt32LE(at);
      if (
        address >= section.address &&
        !MARKER.test(this.names.toString('latin1', start, start + MARKER_BYTES))
      )
        index.add(address, section.address + section.size, at);
    }
    return index;
  });

  sizedAt(address: number): Alias[] {
    return this.sized.holding(address, MAX_ALIASES).map((at) => this.alias(at));
  }

  /** The labels at `start`, as if they reached to `end`. */
  labelsAt(address: number, start: number, end: number): Alias[] {
    return this.unsized()
      .holding(address, MAX_ALIASES)
      .filter((at) => readU64(this.entries, at + 8) === start)
      .map((at) => {
        const section = this.elf.sections[this.entries.readUInt16LE(at + 6)];
        return { ...this.alias(at), size: Math.min(end, section.address + section.size) - start };
      });
  }

  startsAround(address: number): { below: number; above: number }[] {
    return [this.sized.startsAround(address), this.unsized().startsAround(address)];
  }

  private nameAt(at: number): string {
    return readCString(this.names, this.entries.readUInt32LE(at));
  }

  private alias(at: number): Alias {
    let alias = this.aliases.get(at);
    if (!alias) this.aliases.set(at, (alias = this.readAlias(at)));
    return alias;
  }

  private readAlias(at: number): Alias {
    const [name, version] = this.nameAt(at).split('@') as [string, string?];
    const address = readU64(this.entries, at + 8);
    const kind = this.entries[at + 4] & 0xf;
    const binding = this.entries[at + 4] >> 4;
    const isOldVersion = version || (this.versions?.[(at / SYMBOL_BYTES) * 2 + 1] ?? 0) & VERSION_HIDDEN;
    const demerits = [
      -address,
      // Such a symbol has the name of the function that its code chooses, not of that code.
      Number(kind === STT_GNU_IFUNC),
      Number(kind === STT_NOTYPE),
      Number(binding === STB_LOCAL),
      Number(Boolean(isOldVersion)),
      name.search(/[^_]|$/),
      Number(binding === STB_WEAK),
      name.length,
    ];
    return {
      name,
      address,
      size: readU64(this.entries, at + 16),
      isIndirect: kind === STT_GNU_IFUNC,
      demerits,
    };
  }
}

function best(aliases: Alias[]): ElfSymbol | null {
  if (aliases.length === 0) return null;
  const { name, address, size } = aliases.reduce((chosen, other) => {
    const differing = chosen.demerits.findIndex((demerit, index) => demerit !== other.demerits[index]);
    return differing >= 0 && other.demerits[differing] < chosen.demerits[differing] ? other : chosen;
  });
  return { name, address, size };
}

export class CodeSymbols {
  private readonly tables: Table[] = [];

  add(elf: Elf, sectionType: number): void {
    this.tables.push(new Table(elf, sectionType));
  }

  hasNameStarting(prefix: string): boolean {
    return this.tables.some(({ names }) => names.includes(`\0${prefix}`));
  }

  /** The function whose implementation is chosen by the code at an address. */
  chosenBy(address: number): ElfSymbol | null {
    return best(
      this.tables.flatMap((table) => table.sizedAt(address)).filter(({ isIndirect }) => isIndirect),
    );
  }

  /** A symbol without a size reaches to the next symbol, or to the end of its section. */
  at(address: number): ElfSymbol | null {
    const sized = best(this.tables.flatMap((table) => table.sizedAt(address)));
    if (sized) return sized;
    const neighbours = this.tables.flatMap((table) => table.startsAround(address));
    const start = Math.max(...neighbours.map(({ below }) => below));
    const end = Math.min(...neighbours.map(({ above }) => above));
    // A label on a sized symbol is only another name for it.
    if (this.tables.some((table) => table.sizedAt(start).length > 0)) return null;
    return best(this.tables.flatMap((table) => table.labelsAt(address, start, end)));
  }
}
