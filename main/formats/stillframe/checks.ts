// Analyses trust their models, so every number that points into a table is checked here first.
import type { Column } from '../../models/columns.ts';
import { damaged } from '../../store/portable/reader.ts';

export function check(isSound: boolean, what: string): void {
  if (!isSound) throw damaged(`its ${what} do not fit together`);
}

/** From `low` up to, but not including, `high`. Not-a-number fails. */
export function allWithin(values: ArrayLike<number>, low: number, high: number): boolean {
  for (let index = 0; index < values.length; index++)
    if (!(values[index] >= low && values[index] < high)) return false;
  return true;
}

/** Never falling, from 0 or more to at most `last`. */
export function risesTo(values: Column, last: number): boolean {
  for (let index = 1; index < values.length; index++) if (!(values[index] >= values[index - 1])) return false;
  return values.length === 0 || (values[0] >= 0 && values[values.length - 1] <= last);
}

export const haveLength = (length: number, ...columns: { length: number }[]): boolean =>
  columns.every((column) => column.length === length);

export function allWhole(values: Column): boolean {
  if (values instanceof Int32Array) return true;
  for (let index = 0; index < values.length; index++) if (!Number.isInteger(values[index])) return false;
  return true;
}
