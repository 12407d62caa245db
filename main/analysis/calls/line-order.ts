// Pairs the functions of one file in two versions by their order. An edit moves all that follows it by
// the same amount, so the best pairing is the chain with most pairs and fewest changes of that shift.
import { firstIndex } from '../../../shared/util/binary-search.ts';

/** A position is `line * COLUMNS + column`. */
export const COLUMNS = 2 ** 26;

/** How many namesakes either side of the expected one are tried. */
const REACH = 16;
const PAIR = 2;
const CERTAIN_PAIR = 100;
/** More than half a pair: two edits that undo each other are less likely than two different functions. */
const EDIT = 1.2;
/** Moving a function in both line and column pays only if others move with it. */
const DIAGONAL_EDIT = 2.5;

export interface Placed {
  /** Only functions with one name can be a pair. */
  name: string;
  position: number;
  /** Its name alone tells what it is paired with. */
  isCertain: boolean;
}

interface Chain {
  before: number;
  after: number;
  shift: number;
  score: number;
  rest: Chain | null;
}

const editCost = (from: number, to: number): number =>
  to % COLUMNS === 0 || Math.abs(to - from) < COLUMNS / 2 || (to - from) % COLUMNS === 0
    ? EDIT
    : DIAGONAL_EDIT;

const byName = (functions: Placed[]): Map<string, number[]> =>
  Map.groupBy(functions.keys(), (index) => functions[index].name);

/** Both are in order of position. Gives pairs of indexes. */
export function pairsInOrder(before: Placed[], after: Placed[]): [before: number, after: number][] {
  const [earlier, later] = [byName(before), byName(after)];
  const start: Chain = { before: -1, after: -1, shift: 0, score: 0, rest: null };
  const byShift = new Map([[0, start]]);
  // A Fenwick tree of the best chain that ends before each index of `after`.
  const best = new Array<Chain>(after.length + 1).fill(start);
  const bestBefore = (index: number): Chain => {
    let found = start;
    for (let at = index; at > 0; at -= at & -at) if (best[at].score > found.score) found = best[at];
    return found;
  };
  before.forEach(({ name, position, isCertain }, index) => {
    const [own, others] = [earlier.get(name) ?? [], later.get(name) ?? []];
    const rank = firstIndex(own.length, (at) => own[at] >= index);
    const expected = [
      Math.round((rank * others.length) / own.length),
      firstIndex(others.length, (at) => after[others[at]].position >= position),
    ];
    const tried = new Set(expected.flatMap((at) => others.slice(Math.max(0, at - REACH), at + REACH)));
    const chains = Array.from(tried, (other): Chain => {
      const shift = after[other].position - position;
      const [same, any] = [byShift.get(shift), bestBefore(other)];
      const edited = any.score - editCost(any.shift, shift);
      const follows = same !== undefined && same.after < other && same.score >= edited;
      const score = (follows ? same.score : edited) + (isCertain ? CERTAIN_PAIR : PAIR);
      return { before: index, after: other, shift, score, rest: follows ? same : any };
    });
    for (const chain of chains) {
      if (chain.score > (byShift.get(chain.shift)?.score ?? -Infinity)) byShift.set(chain.shift, chain);
      for (let at = chain.after + 1; at < best.length; at += at & -at)
        if (chain.score > best[at].score) best[at] = chain;
    }
  });
  const pairs: [number, number][] = [];
  for (let chain = bestBefore(after.length); chain.rest; chain = chain.rest)
    pairs.push([chain.before, chain.after]);
  return pairs;
}
