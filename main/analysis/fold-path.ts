// Folds a path of any length into a few rows: runs of one kind, and then cycles of a few kinds.
import { IntList } from '../models/columns.ts';
import { PLUMBING } from './fold-tree.ts';

/** A path with more rows than this has no pattern. Its middle becomes one row. */
const MAX_ROWS = 200;
const MAX_KINDS_IN_CYCLE = 6;
/** Fewer are mostly unrelated objects of a common type, whose fields are worth reading. */
const MIN_LAPS = 4;

/** Some of a path, by index. */
export interface Stretch {
  /** The edge into this index leads to it. Any before `first` are plumbing. */
  entry: number;
  /** The first object of each of its kinds, in order. */
  firsts: number[];
  /** Its objects, less plumbing. */
  length: number;
  /** It has more kinds than `firsts` lists. */
  isMixed: boolean;
}

type Runs = Record<'kind' | 'entry' | 'first' | 'length', IntList>;

function runsOf(kindAt: (index: number) => number, count: number): Runs {
  const runs = { kind: new IntList(), entry: new IntList(), first: new IntList(), length: new IntList() };
  for (let index = 0, entry = 0; index < count; index++) {
    const kind = kindAt(index);
    if (kind === PLUMBING && index < count - 1) continue;
    const last = runs.kind.length - 1;
    if (last >= 0 && runs.kind.values[last] === kind) runs.length.values[last]++;
    else {
      runs.kind.push(kind);
      runs.entry.push(entry);
      runs.first.push(index);
      runs.length.push(1);
    }
    entry = index + 1;
  }
  return runs;
}

/** Where the longest stretch from `start` ends in which a few kinds all keep coming back. At least one run. */
function cycleEnd(kinds: Int32Array, start: number, limit: number): number {
  const laps = new Map<number, number>();
  let [end, rare] = [start + 1, 0];
  for (let at = start; at < limit; at++) {
    const seen = (laps.get(kinds[at]) ?? 0) + 1;
    if (seen === 1 && laps.size === MAX_KINDS_IN_CYCLE) break;
    laps.set(kinds[at], seen);
    rare += Number(seen === 1) - Number(seen === MIN_LAPS);
    if (rare === 0) end = at + 1;
  }
  return end;
}

/** The last run stays by itself, so that a path always ends with the kind of its object. */
export function foldPath(kindAt: (index: number) => number, count: number): Stretch[] {
  const { kind, entry, first, length } = runsOf(kindAt, count);
  const rows: Stretch[] = [];
  for (let run = 0; run < kind.length;) {
    const row: Stretch = { entry: entry.values[run], firsts: [], length: 0, isMixed: false };
    const seen: number[] = [];
    for (const end = cycleEnd(kind.values, run, kind.length - 1); run < end; run++) {
      row.length += length.values[run];
      if (seen.includes(kind.values[run])) continue;
      seen.push(kind.values[run]);
      row.firsts.push(first.values[run]);
    }
    if (rows.push(row) <= MAX_ROWS) continue;
    rows[MAX_ROWS / 2].length += rows.splice(MAX_ROWS / 2 + 1, 1)[0].length;
    rows[MAX_ROWS / 2].isMixed = true;
  }
  return rows;
}
