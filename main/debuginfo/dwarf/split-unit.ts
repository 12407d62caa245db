// A unit whose entries the compiler left in a `.dwo` file, or that was packed with others into a `.dwp`.
import { InputError } from '../../../shared/input/problems.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { Cursor } from '../../io/cursor.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { memoize } from '../../models/memoize.ts';
import type { Elf } from '../elf.ts';
import { openSection } from '../sections.ts';
import { type SectionName, Unit, type UnitFile } from './unit.ts';

/** They hold addresses, so they stay in the program. */
const IN_PROGRAM = new Set<SectionName>(['.debug_addr', '.debug_line', '.debug_line_str', '.debug_ranges']);
/** The columns of a package's index. The fifth is `.debug_loc` before DWARF 5. */
const COLUMNS: Partial<Record<SectionName, number>> = {
  '.debug_info': 1, '.debug_abbrev': 3, '.debug_loc': 5, '.debug_loclists': 5, '.debug_str_offsets': 6, '.debug_rnglists': 8,
}; // prettier-ignore

/** By column: a unit's part of that section. */
type Contributions = Map<number, { offset: number; size: number }>;

function readIndex(source: ByteSource): (id: bigint) => Contributions | null {
  const cursor = new Cursor(source, 4);
  const [columns, units, slots] = [cursor.u32(), cursor.u32(), cursor.u32()];
  const [ids, rows, table] = [8 * slots, 4 * slots, 4 * columns * (2 * units + 1)].map((bytes) =>
    cursor.bytes(bytes),
  );
  const rowOf = new Map(
    Array.from({ length: slots }, (_, at) => [ids.readBigUInt64LE(8 * at), rows.readUInt32LE(4 * at)]),
  );
  const cell = (row: number, column: number): number => table.readUInt32LE(4 * (row * columns + column));
  return (id) => {
    const row = rowOf.get(id) ?? 0;
    if (row === 0 || row > units) return null;
    return new Map(
      Array.from({ length: columns }, (_, at) => [
        cell(0, at),
        { offset: cell(row, at), size: cell(units + row, at) },
      ]),
    );
  };
}

/** A `.dwo` or a `.dwp`. */
export class SplitFile {
  private readonly elf: Elf;

  constructor(elf: Elf) {
    this.elf = elf;
  }

  /** Null if it has no unit of that build. */
  unitOf(skeleton: Unit): Unit | null {
    const index = this.index();
    const own = index && index(skeleton.splitId ?? 0n);
    if (index && !own) return null;
    const sectionOf = memoize(Infinity, (name: SectionName): ByteSource => {
      const [whole, part] = [this.section(name), own?.get(COLUMNS[name] ?? 0)];
      if (!whole) throw new InputError(`${name}.dwo is missing.`);
      return part ? sliceOf(whole, part.offset, part.size) : whole;
    });
    const program = skeleton.file;
    const file: UnitFile = {
      shared: null,
      cursor: (name, position) =>
        IN_PROGRAM.has(name) ? program.cursor(name, position) : new Cursor(sectionOf(name), position),
      isLive: (start, end) => program.isLive(start, end),
      countRange: () => {},
      unitHolding: () => unit,
    };
    // Type units can come first.
    let unit = new Unit(file, 0, skeleton);
    while (unit.splitId === null && !file.cursor('.debug_info', unit.end).atEnd)
      unit = new Unit(file, unit.end, skeleton);
    return unit.splitId === skeleton.splitId ? unit : null;
  }

  private readonly section = memoize(
    Infinity,
    (name: SectionName) => openSection(this.elf, `${name}.dwo`)?.source,
  );

  private readonly index = lazy(() => {
    const section = openSection(this.elf, '.debug_cu_index');
    return section && readIndex(section.source);
  });
}
