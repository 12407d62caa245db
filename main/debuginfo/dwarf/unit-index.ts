// Which unit describes an address.
import { lazy } from '../../../shared/util/lazy.ts';
import type { Notes } from '../notes.ts';
import { RangeIndex } from '../range-index.ts';
import type { DwarfFile } from './dwarf-file.ts';
import { ADDRESS_BYTES } from './forms.ts';
import { indexRanges } from './ranges.ts';

/** Several units claim an address when the linker has merged their copies of a function. */
const MAX_CLAIMS = 4;
const MAX_DAMAGED_UNITS = 1000;

export class UnitIndex {
  private readonly file: DwarfFile;
  private readonly notes: Notes;
  private readonly listedUnits = new Set<number>();

  constructor(file: DwarfFile, notes: Notes) {
    this.file = file;
    this.notes = notes;
  }

  /** The offsets of the units. */
  at(address: number): number[] {
    const listed = this.listed().holding(address, MAX_CLAIMS);
    return listed.length > 0 ? listed : this.unlisted().holding(address, MAX_CLAIMS);
  }

  private readonly listed = lazy(() => this.build((index) => this.readAddressTables(index)));

  /** clang writes no .debug_aranges, so a program may list all its units, some or none. */
  private readonly unlisted = lazy(() => this.build((index) => this.readUnitRoots(index)));

  private build(fill: (index: RangeIndex<number>) => void): RangeIndex<number> {
    const index = new RangeIndex<number>();
    this.notes.attempt('Some debug information', () => fill(index));
    return index;
  }

  private readAddressTables(index: RangeIndex<number>): void {
    const { file } = this;
    if (!file.has('.debug_aranges')) return;
    const pairBytes = 2 * ADDRESS_BYTES;
    for (const cursor = file.cursor('.debug_aranges', 0); !cursor.atEnd;) {
      const tableStart = cursor.position;
      const { end, offsetBytes } = cursor.initialLength();
      cursor.skip(2);
      const unit = cursor.unsigned(offsetBytes);
      cursor.position = tableStart + Math.ceil((cursor.position + 2 - tableStart) / pairBytes) * pairBytes;
      // Discarded code can look like the pair that ends a table, so the table's length decides.
      while (cursor.position + pairBytes <= end) {
        const start = cursor.u64();
        const stop = start + cursor.u64();
        if (file.isLive(start, stop)) index.add(start, stop, unit);
        this.listedUnits.add(unit);
      }
      cursor.position = end;
    }
  }

  private readUnitRoots(index: RangeIndex<number>): void {
    const cursor = this.file.cursor('.debug_info', 0);
    for (let damaged = 0; !cursor.atEnd && damaged < MAX_DAMAGED_UNITS;) {
      const start = cursor.position;
      cursor.position = cursor.initialLength().end;
      if (this.listedUnits.has(start)) continue;
      const read = this.notes.attempt('Some debug information', () => {
        const unit = this.file.unitAt(start);
        indexRanges(unit, unit.root, index, start);
        return true;
      });
      if (!read) damaged++;
    }
  }
}
