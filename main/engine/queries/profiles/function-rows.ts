// What the tables of functions share, for one profile or two.
import type { FunctionRow, TopQuery } from '../../../../shared/contract.ts';
import { matcher } from '../../../../shared/text/names.ts';
import type { KeyWeights } from '../../../analysis/calls/key-weights.ts';
import type { Calls } from '../../derived/call-trees.ts';

/** The keys of the functions to list, out of `keys` or else all. Weights go from the largest down. */
export function sortedFunctions(
  { items, heaviestItem }: Calls,
  isListed: (key: number) => boolean,
  { self, total, keys: candidates }: KeyWeights & { keys?: Int32Array },
  { sort, text }: Pick<TopQuery, 'sort' | 'text'>,
): number[] {
  const matches = text ? matcher(text) : () => true;
  const nameOf = (key: number): string => items.names[heaviestItem[key]].name;
  const keys: number[] = [];
  for (const key of candidates ?? heaviestItem.keys()) {
    const item = heaviestItem[key];
    if (item !== items.cutItem && isListed(key) && matches(items.names[item])) keys.push(key);
  }
  const orders: Record<typeof sort, (a: number, b: number) => number> = {
    self: (a, b) => self[b] - self[a] || total[b] - total[a],
    total: (a, b) => total[b] - total[a] || self[b] - self[a],
    name: (a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)),
  };
  return keys.sort(orders[sort]);
}

export function functionRow(calls: Calls, key: number, { self, total }: KeyWeights): FunctionRow {
  const { subject, ...item } = calls.itemAt(calls.heaviestItem[key]);
  return {
    ...item,
    frame: subject?.kind === 'frame' ? subject.frame : null,
    self: self[key],
    total: total[key],
  };
}
