// Finds the global variables that hold some addresses.
import { firstIndex } from '../../shared/util/binary-search.ts';
import { readCString, viewOf } from '../io/input-file.ts';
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
