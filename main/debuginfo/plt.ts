// Stubs in the procedure linkage table have no symbols. Each is named after the slot that it jumps through.
import { readCString, readU64 } from '../io/input-file.ts';
import type { Elf, Section } from './elf.ts';
import { RangeIndex } from './range-index.ts';
import { storedSection } from './sections.ts';
import { SYMBOL_BYTES } from './symbol-section.ts';
import { type ElfSymbol, SHT_DYNSYM } from './symbols.ts';

const EM_AARCH64 = 183;
const RELOCATION_BYTES = 24;
/** Each section of stubs, with the section that relocates its slots. */
const STUB_SECTIONS = { '.plt': '.rela.plt', '.plt.sec': '.rela.plt', '.plt.got': '.rela.dyn' };
const JMP_THROUGH_RIP = Buffer.of(0xff, 0x25);
const BTI_C = 0xd503245f;
const BR_X17 = 0xd61f0220;

interface Stub {
  address: number;
  size: number;
  slot: number;
}

function* x64Stubs(code: Buffer, { address, entrySize }: Section): Generator<Stub> {
  const size = entrySize === 8 ? 8 : 16;
  for (let at = 0; at + size <= code.length; at += size) {
    const jump = code.subarray(at, at + size - 4).indexOf(JMP_THROUGH_RIP);
    if (jump < 0) continue;
    const next = at + jump + 6;
    yield { address: address + at, size, slot: address + next + code.readInt32LE(next - 4) };
  }
}

/** `[bti c]; adrp x16, page; ldr x17, [x16, offset]; add; [autia1716]; br x17` */
function* aarch64Stubs(code: Buffer, { address }: Section): Generator<Stub> {
  for (let at = 0; at + 16 <= code.length; at += 4) {
    const adrp = code.readUInt32LE(at);
    const ldr = code.readUInt32LE(at + 4);
    if ((adrp & 0x9f00001f) >>> 0 !== 0x90000010 || (ldr & 0xffc003ff) >>> 0 !== 0xf9400211) continue;
    const pages = (((adrp << 8) >> 13) << 2) | ((adrp >>> 29) & 3);
    const slot = (Math.floor((address + at) / 4096) + pages) * 4096 + ((ldr >>> 10) & 0xfff) * 8;
    const start = at > 0 && code.readUInt32LE(at - 4) === BTI_C ? at - 4 : at;
    const end = at + (code.readUInt32LE(at + 12) === BR_X17 ? 16 : 20);
    yield { address: address + start, size: end - start, slot };
  }
}

export class PltStubs {
  private readonly elf: Elf;
  private readonly nameOfCode: (address: number) => string | undefined;
  private readonly sections: { code: Section; relocations: Section; stubs?: RangeIndex<ElfSymbol> }[];

  /** `nameOfCode` names the function that chooses the target of a slot without a symbol. */
  constructor(elf: Elf, nameOfCode: (address: number) => string | undefined) {
    this.elf = elf;
    this.nameOfCode = nameOfCode;
    this.sections = Object.entries(STUB_SECTIONS).flatMap((names) => {
      const [code, relocations] = names.map((name) => storedSection(elf, name));
      return code && relocations ? [{ code, relocations }] : [];
    });
  }

  /** The stub at an address, with the name of its target. */
  at(address: number): ElfSymbol | null {
    const section = this.sections.find(
      ({ code }) => address >= code.address && address < code.address + code.size,
    );
    if (!section) return null;
    section.stubs ??= this.read(section.code, section.relocations);
    return section.stubs.at(address) ?? null;
  }

  private read(code: Section, relocations: Section): RangeIndex<ElfSymbol> {
    const { elf } = this;
    const decode = elf.machine === EM_AARCH64 ? aarch64Stubs : x64Stubs;
    const bySlot = new Map(decode(elf.contents(code), code).map((stub) => [stub.slot, stub]));
    const symbols = elf.symbolSection(SHT_DYNSYM);
    const table = elf.contents(relocations);
    const stubs = new RangeIndex<ElfSymbol>();
    for (let at = 0; at + RELOCATION_BYTES <= table.length; at += RELOCATION_BYTES) {
      const stub = bySlot.get(readU64(table, at));
      if (!stub) continue;
      const entry = table.readUInt32LE(at + 12) * SYMBOL_BYTES;
      const name =
        entry > 0 && symbols && entry + SYMBOL_BYTES <= symbols.entries.length
          ? readCString(symbols.names, symbols.entries.readUInt32LE(entry))
          : this.nameOfCode(readU64(table, at + 16));
      const { address, size } = stub;
      if (name) stubs.add(address, address + size, { name, address, size });
    }
    return stubs;
  }
}
