// An object's retainer set has, for each path to it, the last retainer on that path.
import { IntList, newColumn } from '../models/columns.ts';
import { type Graph, ROOT } from '../models/heap.ts';
import { Interner, PairIndex } from '../models/interning.ts';

/** A set can only grow, and only this often, which bounds the work at that many passes over the heap. */
export const MAX_RETAINERS = 16;
const MAX_SETS = 100_000;

const EMPTY_SET = 0;
/** Stands for every set with too many retainers. */
export const MERGED_SET = 1;
export const NOT_A_RETAINER = -1;

class SetTable {
  private readonly sets = new Interner<string, number[]>();
  private readonly unions = new PairIndex();
  private readonly unionResults = new IntList();
  private readonly singles: number[] = [];

  constructor() {
    this.sets.intern('', () => []);
    this.sets.intern('merged', () => []);
  }

  get members(): number[][] {
    return this.sets.values;
  }

  single(retainer: number): number {
    return (this.singles[retainer] ??= this.sets.intern(String(retainer), () => [retainer]));
  }

  union(first: number, second: number): number {
    if (first === MERGED_SET || second === MERGED_SET) return MERGED_SET;
    const pair = this.unions.intern(first, second);
    if (pair === this.unionResults.length) {
      const members = [...new Set([...this.members[first], ...this.members[second]])].sort((a, b) => a - b);
      const fits =
        members.length <= MAX_RETAINERS && (this.members.length < MAX_SETS || this.sets.has(members.join()));
      this.unionResults.push(fits ? this.sets.intern(members.join(), () => members) : MERGED_SET);
    }
    return this.unionResults.values[pair];
  }
}

/**
 * `retainerOf` numbers the retainer that an object is, or is `NOT_A_RETAINER`. A root is in its own set.
 * Returns each object's set, and each set's retainers.
 */
export function retainerSets(
  { firstEdge, edgeTarget }: Graph,
  retainerOf: Int32Array,
): { setOf: Int32Array; members: number[][] } {
  const size = firstEdge.length - 1;
  const table = new SetTable();
  const setOf = newColumn(size);
  const isDue = new Uint8Array(size);
  // One sweep in the objects' order does most of the work. What changes behind it is stacked for afterwards.
  const behind = new IntList();
  let swept = 0;
  const give = (object: number, set: number): void => {
    const old = setOf[object];
    if (old === set) return;
    const grown = old === EMPTY_SET ? set : table.union(old, set);
    if (grown === old) return;
    setOf[object] = grown;
    // What a retainer passes on never changes.
    if (isDue[object] === 1 || (old !== EMPTY_SET && retainerOf[object] !== NOT_A_RETAINER)) return;
    isDue[object] = 1;
    if (object < swept) behind.push(object);
  };

  for (const root of edgeTarget.subarray(0, firstEdge[ROOT + 1])) {
    if (root > ROOT) give(root, table.single(retainerOf[retainerOf[root] === NOT_A_RETAINER ? ROOT : root]));
  }
  while (swept < size || behind.length > 0) {
    const object = swept < size ? swept++ : behind.values[--behind.length];
    if (isDue[object] === 0) continue;
    isDue[object] = 0;
    const passed = retainerOf[object] === NOT_A_RETAINER ? setOf[object] : table.single(retainerOf[object]);
    for (let edge = firstEdge[object]; edge < firstEdge[object + 1]; edge++) {
      if (edgeTarget[edge] > ROOT) give(edgeTarget[edge], passed);
    }
  }
  return { setOf, members: table.members };
}
