import { InputError } from '../../../shared/input/problems.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { Cursor } from '../../io/cursor.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { type Elf, SHF_EXECINSTR } from '../elf.ts';
import { inflateAhead, openSection, storedSection } from '../sections.ts';
import { type SectionName, Unit, type UnitFile } from './unit.ts';

/** Real files list each range about once. Damaged ones could share one long list among all their entries. */
const MAX_RANGES_PER_BYTE = 4;
const MIN_RANGE_ALLOWANCE = 2 ** 16;
/** The large ones that names and lines come from. */
const LOOKUP_SECTIONS: SectionName[] = [
  '.debug_info',
  '.debug_line',
  '.debug_abbrev',
  '.debug_str',
  '.debug_rnglists',
  '.debug_ranges',
];

/** The DWARF sections of one file, each opened when first read, and its units. */
export class DwarfFile implements UnitFile {
  /** The file that dwz moved common entries to. */
  readonly shared: DwarfFile | null;
  /** Gives the unit that has a skeleton's entries, and any other unit as it is. */
  readonly complete: (unit: Unit) => Unit;
  private readonly elf: Elf;
  private readonly lowestCode: number;
  private readonly sections = new Map<SectionName, ByteSource | InputError>();
  private readonly units = new Map<number, Unit>();
  /** Where the units start, as far as they have been listed, and then where the next does. */
  private readonly unitStarts = [0];
  private rangesRead = 0;

  constructor(elf: Elf, shared: DwarfFile | null, complete = (unit: Unit): Unit => unit) {
    this.elf = elf;
    this.complete = complete;
    this.shared = shared;
    this.lowestCode = elf.sections
      .filter(({ flags }) => flags & SHF_EXECINSTR)
      .reduce((lowest, { address }) => Math.min(lowest, address), Infinity);
  }

  has(name: SectionName): boolean {
    return storedSection(this.elf, name) !== undefined;
  }

  cursor(name: SectionName, position: number): Cursor {
    let source = this.sections.get(name);
    if (!source) this.sections.set(name, (source = this.open(name)));
    if (source instanceof InputError) throw source;
    return new Cursor(source, position);
  }

  /** Has other cores unpack the sections that lookups will read. No answer depends on it. */
  async unpackAhead(): Promise<void> {
    await Promise.all(
      LOOKUP_SECTIONS.map(async (name) => {
        const source = await inflateAhead(this.elf, name);
        if (source) this.sections.set(name, source);
      }),
    );
  }

  /** Linkers leave the records of discarded code in place, with addresses at or near 0, or at the very top. */
  isLive(start: number, end: number): boolean {
    return start >= this.lowestCode && end > start && end <= Number.MAX_SAFE_INTEGER;
  }

  countRange(): void {
    if (++this.rangesRead < MIN_RANGE_ALLOWANCE) return;
    if (this.rangesRead > this.cursor('.debug_info', 0).source.size * MAX_RANGES_PER_BYTE) {
      throw new InputError('it lists too many address ranges.');
    }
  }

  unitAt(start: number): Unit {
    let unit = this.units.get(start);
    if (!unit) this.units.set(start, (unit = new Unit(this, start)));
    return unit;
  }

  *allUnits(): Generator<Unit> {
    for (let start = 0; !this.cursor('.debug_info', start).atEnd; start = this.unitAt(start).end)
      yield this.unitAt(start);
  }

  unitHolding(offset: number): Unit {
    const starts = this.unitStarts;
    while (starts[starts.length - 1] <= offset) this.listNextUnit();
    return this.unitAt(starts[firstIndex(starts.length, (index) => starts[index] > offset) - 1]);
  }

  private listNextUnit(): void {
    const starts = this.unitStarts;
    const { end } = this.cursor('.debug_info', starts[starts.length - 1]).initialLength();
    starts.push(end);
  }

  /** A failure is kept, so that a damaged section is unpacked only once. */
  private open(name: SectionName): ByteSource | InputError {
    try {
      return openSection(this.elf, name)?.source ?? new InputError(`${name} is missing.`);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }
}
