// Finds the global variables that hold some addresses, and lists symbols for a search by name.
import { firstIndex } from '../../shared/util/binary-search.ts';
import { readCString, readU64, viewOf } from '../io/input-file.ts';
import type { Elf } from './elf.ts';
import { STT_OBJECT, SYMBOL_BYTES, SymbolSection } from './symbol-section.ts';
import type { ElfSymbol } from './symbols.ts';

/** `addresses` ascend. It makes one pass over the table, since sorting a large one would take far longer. */
export function variablesAt(elf: Elf, sectionType: number, addresses: number[]): (ElfSymbol | undefined)[] {
  const { entries, names } = elf.symbolSection(sectionType) ?? new SymbolSection();
  const view = viewOf(entries);
  const found = new Array<ElfSymbol | undefined>(addresses.length).fill(undefined);
  for (let at = 0; at + SYMBOL_BYTES <= entries.length; at += SYMBOL_BYTES) {
    if ((entries[at + 4] & 0xf) !== STT_OBJECT) continue;
    const address = view.getUint32(at + 12, true) * 2 ** 32 + view.getUint32(at + 8, true);
    const size = view.getUint32(at + 20, true) * 2 ** 32 + view.getUint32(at + 16, true);
    let symbol: ElfSymbol | undefined;
    let index = firstIndex(addresses.length, (other) => addresses[other] >= address);
    for (; index < addresses.length && addresses[index] < address + size && !found[index]; index++)
      found[index] = symbol ??= {
        name: readCString(names, view.getUint32(at, true)).split('@')[0],
        address,
        size,
      };
  }
  return found;
}

/** All that are defined, with their names. */
export function symbolsOfKind(elf: Elf, sectionType: number, kind: number): ElfSymbol[] {
  const { entries, names } = elf.symbolSection(sectionType) ?? new SymbolSection();
  const found: ElfSymbol[] = [];
  for (let at = 0; at + SYMBOL_BYTES <= entries.length; at += SYMBOL_BYTES) {
    if ((entries[at + 4] & 0xf) !== kind || entries.readUInt16LE(at + 6) === 0) continue;
    const [name] = readCString(names, entries.readUInt32LE(at)).split('@');
    found.push({ name, address: readU64(entries, at + 8), size: readU64(entries, at + 16) });
  }
  return found;
}
