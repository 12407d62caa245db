import { lazy } from '../../../shared/lazy.ts';
import { InputError } from '../../../shared/problems.ts';
import { firstIndex } from '../../../shared/search.ts';
import { Cursor } from '../../debuginfo/dwarf/cursor.ts';
import type { SectionContents } from '../../debuginfo/sections.ts';
import type { Architecture } from '../../target/architecture.ts';
import type { Rule } from '../rule.ts';
import { type Fde, FrameSection } from './frame-section.ts';
import { ruleFrom } from './rows.ts';

export const TABLE_SECTIONS = ['.eh_frame', '.debug_frame'];

/** Version 1, with a 32-bit pointer, count and table relative to the header: what every linker writes. */
const USUAL_HEADER = 0x3b031b01;
const HEADER_BYTES = 12;

/** The offset of the last function's record that starts at or below an address, or null. */
type Index = (pc: number) => number | null;

/** Damage costs only the rules that it touches. */
function unlessDamaged<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** Searches .eh_frame_hdr in place. */
function headerIndex({ source, address }: SectionContents, frames: SectionContents): Index | null {
  const input = new Cursor(source);
  const i32At = (position: number): number => {
    input.position = position;
    return input.i32();
  };
  if (source.size < HEADER_BYTES || i32At(0) !== USUAL_HEADER) return null;
  const count = i32At(8);
  if (count <= 0 || HEADER_BYTES + count * 8 > source.size) return null;
  return (pc) => {
    const next = firstIndex(count, (index) => address + i32At(HEADER_BYTES + index * 8) > pc);
    return next === 0 ? null : address + i32At(HEADER_BYTES + next * 8 - 4) - frames.address;
  };
}

function scannedIndex(section: FrameSection): Index {
  const [starts, offsets]: number[][] = [[], []];
  unlessDamaged(() => {
    for (const offset of section.offsets()) {
      const fde = unlessDamaged(() => section.fdeAt(offset));
      // A linker leaves the records of the functions that it dropped at address 0.
      if (!fde || fde.firstPc === 0 || fde.endPc <= fde.firstPc) continue;
      starts.push(fde.firstPc);
      offsets.push(offset);
    }
  });
  const order = Int32Array.from(starts.keys()).sort((a, b) => starts[a] - starts[b]);
  return (pc) => {
    const next = firstIndex(order.length, (rank) => starts[order[rank]] > pc);
    return next === 0 ? null : offsets[order[next - 1]];
  };
}

/** A module's unwind tables. Addresses are those stated in its file, so every process can share them. */
export class UnwindTables {
  private readonly registerCount: number;
  private readonly tables: (() => { section: FrameSection; index: Index } | null)[];
  private readonly rules = new Map<number, Rule | null>();

  constructor(sectionNamed: (name: string) => SectionContents | null, { dwarfRegisters }: Architecture) {
    this.registerCount = dwarfRegisters.length;
    this.tables = TABLE_SECTIONS.map((name) =>
      lazy(() => {
        const contents = sectionNamed(name);
        if (!contents) return null;
        const isEh = name === '.eh_frame';
        const section = new FrameSection(contents, isEh);
        const header = isEh ? sectionNamed('.eh_frame_hdr') : null;
        return { section, index: (header && headerIndex(header, contents)) ?? scannedIndex(section) };
      }),
    );
  }

  ruleAt(pc: number): Rule | null {
    let rule = this.rules.get(pc);
    if (rule === undefined) this.rules.set(pc, (rule = this.read(pc)));
    return rule;
  }

  /** Where the function at an address starts, which a stripped file has no symbol to say. */
  functionStart(pc: number): number | null {
    return this.fromRecord(pc, (_, { firstPc }) => firstPc);
  }

  private read(pc: number): Rule | null {
    return this.fromRecord(pc, (section, fde) => ruleFrom(section, fde, pc, this.registerCount));
  }

  private fromRecord<T>(pc: number, read: (section: FrameSection, fde: Fde) => T): T | null {
    for (const open of this.tables) {
      const found = unlessDamaged(() => {
        const table = open();
        const offset = table?.index(pc) ?? null;
        const fde = offset === null ? null : table?.section.fdeAt(offset);
        return table && fde && pc >= fde.firstPc && pc < fde.endPc ? read(table.section, fde) : null;
      });
      if (found !== null) return found;
    }
    return null;
  }
}
