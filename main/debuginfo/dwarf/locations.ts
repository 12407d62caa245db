// Which expression describes a variable at some address. Optimised code has a list of them.
import { InputError } from '../../../shared/input/problems.ts';
import type { Value } from './forms.ts';
import { BASE_SELECTOR, baseAddressOf, listCursor } from './ranges.ts';
import type { Block, Unit } from './unit.ts';

const LLE = {
  end: 0, baseAddressx: 1, startxEndx: 2, startxLength: 3, offsetPair: 4, default: 5, baseAddress: 6, startEnd: 7,
  startLength: 8, gnuViewPair: 9,
} as const; // prettier-ignore

function inOldList(unit: Unit, offset: number, address: number): Block | null {
  for (let base = baseAddressOf(unit), cursor = unit.file.cursor('.debug_loc', offset); ;) {
    const [start, end] = [cursor.u64(), cursor.u64()];
    if (start === 0 && end === 0) return null;
    if (start === BASE_SELECTOR) {
      base = end;
      continue;
    }
    const length = cursor.u16();
    if (address >= base + start && address < base + end) return { cursor, end: cursor.position + length };
    cursor.skip(length);
  }
}

/** GNU's split form of DWARF 4. Compilers write only this kind of entry. */
function inOldSplitList(unit: Unit, offset: number, address: number): Block | null {
  const cursor = unit.file.cursor('.debug_loc', offset);
  for (let kind; (kind = cursor.u8()) !== LLE.end;) {
    if (kind !== LLE.startxLength) throw new InputError('a list of locations is of an unknown kind.');
    const [start, length, end] = [
      unit.indexedAddress(cursor.uleb()),
      cursor.u32(),
      cursor.u16() + cursor.position,
    ];
    if (address >= start && address < start + length) return { cursor, end };
    cursor.position = end;
  }
  return null;
}

function inList(unit: Unit, list: Value, address: number): Block | null {
  const cursor = listCursor(unit, '.debug_loclists', list, unit.root.loclistsBase?.raw);
  const indexed = (): number => unit.indexedAddress(cursor.uleb());
  const withLength = (start: number): number[] => [start, start + cursor.uleb()];
  let [base, fallback] = [baseAddressOf(unit), null as Block | null];
  const rangeOf = (kind: number): number[] => {
    if (kind === LLE.offsetPair) return [base + cursor.uleb(), base + cursor.uleb()];
    if (kind === LLE.startEnd) return [cursor.u64(), cursor.u64()];
    if (kind === LLE.startxEndx) return [indexed(), indexed()];
    if (kind === LLE.startLength) return withLength(cursor.u64());
    if (kind === LLE.startxLength) return withLength(indexed());
    if (kind === LLE.default) return [0, 0];
    throw new InputError('a list of locations is of an unknown kind.');
  };
  for (let kind; (kind = cursor.u8()) !== LLE.end;) {
    if (kind === LLE.baseAddress) base = cursor.u64();
    else if (kind === LLE.baseAddressx) base = indexed();
    else if (kind === LLE.gnuViewPair) withLength(cursor.uleb());
    else {
      const [[start, limit], end] = [rangeOf(kind), cursor.uleb() + cursor.position];
      if (address >= start && address < limit) return { cursor, end };
      if (kind === LLE.default)
        fallback = { cursor: unit.file.cursor('.debug_loclists', cursor.position), end };
      cursor.position = end;
    }
  }
  return fallback;
}

/** `address` is as stated in the file. Null if the compiler kept no value there. */
export function expressionAt(unit: Unit, location: Value, address: number): Block | null {
  const block = unit.block(location);
  if (block || unit.version === 5) return block ?? inList(unit, location, address);
  return (unit.skeleton ? inOldSplitList : inOldList)(unit, location.raw, address);
}
