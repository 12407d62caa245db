import { lazy } from '../../../shared/util/lazy.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { Pclntab } from '../../debuginfo/go/pclntab.ts';
import type { SectionContents } from '../../debuginfo/sections.ts';
import { Cursor } from '../../io/cursor.ts';
import { readRange } from '../../io/input-file.ts';
import { firstIndexes } from '../../models/columns.ts';
import { memoize } from '../../models/memoize.ts';
import type { Architecture } from '../../target/architecture.ts';
import { goRuleAt } from '../go-rules.ts';
import type { Rule } from '../rule.ts';
import { type Fde, FrameSection } from './frame-section.ts';
import { ruleFrom, type RuleRange } from './rows.ts';

export const TABLE_SECTIONS = ['.eh_frame', '.debug_frame'];

/** Version 1, with a 32-bit pointer, count and table relative to the header: what every linker writes. */
const USUAL_HEADER = 0x3b031b01;
const HEADER_BYTES = 12;

/** The functions' records, ranked by where the functions start. */
interface Index {
  count: number;
  startOf(rank: number): number;
  offsetOf(rank: number): number;
}

/** A function's record, and the rules that have been worked out from it. Most of its addresses share one. */
interface Described {
  fde: Fde;
  rules: RuleRange[];
}

interface Table {
  section: FrameSection;
  index: Index;
  describedAt(rank: number): Described | null;
}

const rankAbove = (index: Index, pc: number): number =>
  firstIndex(index.count, (rank) => index.startOf(rank) > pc);

/** The table of .eh_frame_hdr, which is already sorted. */
function headerIndex({ source, address }: SectionContents, frames: SectionContents): Index | null {
  const input = new Cursor(source);
  const i32At = (position: number): number => {
    input.position = position;
    return input.i32();
  };
  if (source.size < HEADER_BYTES || i32At(0) !== USUAL_HEADER) return null;
  const count = i32At(8);
  if (count <= 0 || HEADER_BYTES + count * 8 > source.size) return null;
  const pairs = new Int32Array(readRange(source, HEADER_BYTES, count * 8).buffer);
  return {
    count,
    startOf: (rank) => address + pairs[rank * 2],
    offsetOf: (rank) => address + pairs[rank * 2 + 1] - frames.address,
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
  const order = firstIndexes(starts.length).sort((a, b) => starts[a] - starts[b]);
  return {
    count: order.length,
    startOf: (rank) => starts[order[rank]],
    offsetOf: (rank) => offsets[order[rank]],
  };
}

/** A module's unwind tables. Addresses are those stated in its file, so every process can share them. */
export class UnwindTables {
  readonly ruleAt: (pc: number) => Rule | null;
  private readonly tables: (() => Table | null)[];

  constructor(
    sectionNamed: (name: string) => SectionContents | null,
    architecture: Architecture,
    isCached = true,
    goTable: () => Pclntab | null = () => null,
  ) {
    const { dwarfRegisters } = architecture;
    const describedRule = (pc: number): Rule | null =>
      this.read(pc, (section, { fde, rules }) => {
        let known = rules.find(({ start, end }) => pc >= start && pc < end);
        if (!known) rules.push((known = ruleFrom(section, fde, pc, dwarfRegisters.length)));
        return known.rule;
      });
    this.ruleAt = memoize(isCached ? Infinity : 0, (pc: number) => {
      // Go's DWARF does not say where its stacks start.
      const go = goTable();
      return go?.functionAt(pc) ? goRuleAt(go, architecture, pc) : describedRule(pc);
    });
    this.tables = TABLE_SECTIONS.map((name) =>
      lazy(() => {
        const contents = sectionNamed(name);
        if (!contents) return null;
        const isEh = name === '.eh_frame';
        const section = new FrameSection(contents, isEh);
        const header = isEh ? sectionNamed('.eh_frame_hdr') : null;
        const index = (header && headerIndex(header, contents)) ?? scannedIndex(section);
        return {
          section,
          index,
          describedAt: memoize(isCached ? Infinity : 0, (rank: number) => {
            const fde = section.fdeAt(index.offsetOf(rank));
            return fde && { fde, rules: [] };
          }),
        };
      }),
    );
  }

  /** Of the function, or the part of one, that holds an address. */
  functionStart(pc: number): number | null {
    return this.read(pc, (_, { fde }) => fde.firstPc);
  }

  /** The nearest starts of records at or below an address, and above it. */
  startsAround(pc: number): { below: number; above: number } {
    let [below, above] = [-Infinity, Infinity];
    for (const open of this.tables) {
      const index = unlessDamaged(open)?.index;
      if (!index) continue;
      const next = rankAbove(index, pc);
      if (next > 0) below = Math.max(below, index.startOf(next - 1));
      if (next < index.count) above = Math.min(above, index.startOf(next));
    }
    return { below, above };
  }

  private read<T>(pc: number, use: (section: FrameSection, described: Described) => T): T | null {
    for (const open of this.tables) {
      const found = unlessDamaged(() => {
        const table = open();
        const next = table ? rankAbove(table.index, pc) : 0;
        const described = table && next > 0 ? table.describedAt(next - 1) : null;
        const holds = described && pc >= described.fde.firstPc && pc < described.fde.endPc;
        return table && holds ? use(table.section, described) : null;
      });
      if (found !== null) return found;
    }
    return null;
  }
}
