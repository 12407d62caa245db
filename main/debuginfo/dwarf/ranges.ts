// The addresses that an entry covers.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import type { RangeIndex } from '../range-index.ts';
import type { Attributes } from './abbreviations.ts';
import { FORM, isAddressIndex, type Value } from './forms.ts';
import type { SectionName, Unit } from './unit.ts';

type Add = (start: number, end: number) => void;

const RLE = {
  end: 0, baseAddressx: 1, startxEndx: 2, startxLength: 3, offsetPair: 4, baseAddress: 5, startEnd: 6, startLength: 7,
} as const; // prettier-ignore

/** All ones, as near as a number comes. */
export const BASE_SELECTOR = 2 ** 64;

/** What the offsets in a unit's lists count from, until a list says otherwise. */
export const baseAddressOf = (unit: Unit): number => (unit.root.lowPc ? unit.address(unit.root.lowPc) : 0);

function readOldList(unit: Unit, offset: number, base: number, add: Add): void {
  for (const cursor = unit.file.cursor('.debug_ranges', offset); ;) {
    unit.file.countRange();
    const start = cursor.u64();
    const end = cursor.u64();
    if (start === 0 && end === 0) return;
    if (start === BASE_SELECTOR) base = end;
    else add(base + start, base + end);
  }
}

/** At the start of a list of DWARF 5, which a value gives by its offset, or by its index in the unit's `table`. */
export function listCursor(
  { file, offsetBytes }: Unit,
  section: SectionName,
  { form, raw }: Value,
  table = 0,
): Cursor {
  const isIndex = form === FORM.rnglistx || form === FORM.loclistx;
  return file.cursor(
    section,
    isIndex ? table + file.cursor(section, table + raw * offsetBytes).unsigned(offsetBytes) : raw,
  );
}

function readList(unit: Unit, list: Value, base: number, add: Add): void {
  const cursor = listCursor(unit, '.debug_rnglists', list, unit.root.rnglistsBase?.raw);
  const indexed = (): number => unit.indexedAddress(cursor.uleb());
  const addWithLength = (start: number): void => add(start, start + cursor.uleb());
  for (let kind; (kind = cursor.u8()) !== RLE.end;) {
    unit.file.countRange();
    if (kind === RLE.offsetPair) add(base + cursor.uleb(), base + cursor.uleb());
    else if (kind === RLE.baseAddress) base = cursor.u64();
    else if (kind === RLE.baseAddressx) base = indexed();
    else if (kind === RLE.startEnd) add(cursor.u64(), cursor.u64());
    else if (kind === RLE.startxEndx) add(indexed(), indexed());
    else if (kind === RLE.startLength) addWithLength(cursor.u64());
    else if (kind === RLE.startxLength) addWithLength(indexed());
    else throw new InputError('a list of ranges is of an unknown kind.');
  }
}

/** Adds an entry's ranges to an index, leaving out discarded code. */
export function indexRanges<T>(unit: Unit, attributes: Attributes, index: RangeIndex<T>, value: T): void {
  readRanges(unit, attributes, (start, end) => {
    if (unit.file.isLive(start, end)) index.add(start, end, value);
  });
}

export function readRanges(unit: Unit, attributes: Attributes, add: Add): void {
  const { lowPc, highPc, ranges } = attributes;
  if (ranges) {
    const base = baseAddressOf(unit);
    if (unit.version === 5) readList(unit, ranges, base, add);
    else readOldList(unit, ranges.raw + ((unit.skeleton && unit.root.rangesBase?.raw) ?? 0), base, add);
  } else if (lowPc && highPc) {
    const start = unit.address(lowPc);
    const isAddress = highPc.form === FORM.addr || isAddressIndex(highPc.form);
    add(start, isAddress ? unit.address(highPc) : start + highPc.raw);
  }
}
