// Lays the retained trees of earlier heaps over that of the last. One more reference to some data moves
// it to another dominator, so what is not where it was is looked for by its contents.
import type { Named } from '../../../shared/contract.ts';
import { ABSENT, type HeldGroup, MAX_FIXTURES, NameTree } from './name-tree.ts';

/** Only so many of the largest subtrees are looked for, each among so many of its name. */
const MAX_SOUGHT = 2000;
const MAX_CANDIDATES = 32;
/** Less than this of a subtree, found elsewhere, is chance. */
const MIN_FOUND_SHARE = 1 / 20;

const VARIABLES: Named['category'][] = ['mutable', 'global', 'collection'];

export interface Aligned {
  /** By node. Parents come first. */
  parent: number[];
  key: string[];
  name: Named[];
  /** Earliest first. `nodeOf` is by group. */
  heaps: { groups: HeldGroup[]; nodeOf: Int32Array }[];
}

const largestFirst = ({ total }: NameTree): number[] =>
  [...total.keys()].slice(1).sort((a, b) => total[b] - total[a] || a - b);

/** What data may lie under by chance: a thread, or one of a few closures or records. */
function isTrunk({ name, count }: NameTree, node: number): boolean {
  const { category } = name[node];
  return category === 'thread' || (count[node] <= MAX_FIXTURES && !VARIABLES.includes(category));
}

class Overlay {
  /** By earlier node: the later one that it lies on. */
  readonly image: Int32Array;
  private readonly earlier: NameTree;
  private readonly later: NameTree;
  /** The reverse. */
  private readonly guests: Set<number>[];

  constructor(earlier: NameTree, later: NameTree) {
    this.earlier = earlier;
    this.later = later;
    this.image = new Int32Array(earlier.parent.length).fill(ABSENT);
    this.guests = later.parent.map(() => new Set());
    this.place(0, 0);
    const namesakes = Map.groupBy(largestFirst(later), (node) => later.key[node]);
    for (const node of largestFirst(earlier).slice(0, MAX_SOUGHT))
      this.seek(node, namesakes.get(earlier.key[node])?.slice(0, MAX_CANDIDATES) ?? []);
  }

  /** Lays `top` on `target`, and all below it by name. */
  private place(top: number, target: number): void {
    const { earlier, later, image, guests } = this;
    for (const node of earlier.subtree(top)) {
      if (image[node] !== ABSENT) guests[image[node]].delete(node);
      const above = node === top ? ABSENT : image[earlier.parent[node]];
      const below = above === ABSENT ? undefined : later.children[above].get(earlier.key[node]);
      image[node] = node === top ? target : (below ?? ABSENT);
      if (image[node] !== ABSENT) guests[image[node]].add(node);
    }
  }

  private seek(node: number, candidates: number[]): void {
    const { earlier, later, image } = this;
    const total = earlier.total[node];
    const others = candidates.filter((other) => other !== image[node] && this.room(other) > 0);
    if (others.length === 0) return;
    let [best, least] = [ABSENT, image[node] === ABSENT ? 0 : 2 * this.overlap(node, image[node])];
    for (const other of others) {
      if (Math.min(total, later.total[other]) <= least || !this.canHaveMoved(node, other)) continue;
      const found = this.overlap(node, other);
      const isAlike = found >= total * MIN_FOUND_SHARE && found * 2 >= Math.min(total, this.room(other));
      if (isAlike && found > least) [best, least] = [other, found];
    }
    if (best !== ABSENT) this.place(node, best);
  }

  /** The bytes of a later subtree that no earlier one accounts for. */
  private room(target: number): number {
    let room = this.later.total[target];
    for (const guest of this.guests[target]) room -= this.earlier.total[guest];
    return room;
  }

  /** The bytes of `node` that `target` has too, type by type, besides those of its other guests. */
  private overlap(node: number, target: number): number {
    const { earlier, later } = this;
    const rivals = [...this.guests[target]].filter((guest) => guest !== node);
    const there = later.content(target);
    let found = 0;
    for (const [key, bytes] of earlier.content(node)) {
      let free = there.get(key) ?? 0;
      for (const rival of rivals) free -= earlier.content(rival).get(key) ?? 0;
      found += Math.max(0, Math.min(bytes, free));
    }
    return found;
  }

  /** An owner's variables of one type are one node, so when one of them moves, only its contents can be followed. */
  private leftWithVariable(node: number, target: number): boolean {
    const { earlier, later, image, guests } = this;
    let [from, to] = [earlier.parent[node], later.parent[target]];
    while (from > 0 && earlier.key[from] === later.key[to] && earlier.count[from] > MAX_FIXTURES)
      [from, to] = [earlier.parent[from], later.parent[to]];
    if (from === 0 || earlier.key[from] !== later.key[to]) return false;
    if (image[from] === ABSENT || earlier.count[from] <= later.count[image[from]]) return false;
    const had = [...guests[to]].reduce((sum, guest) => sum + earlier.count[guest], 0);
    return later.count[to] > had && this.canHaveMoved(from, to);
  }

  /**
   * A reference more or less moves data up or down the tree, or from one trunk to another. If one
   * container has gone or shrunk and another has gained the like, each has really changed.
   */
  private canHaveMoved(node: number, target: number): boolean {
    const { earlier, later, image, guests } = this;
    if (this.leftWithVariable(node, target)) return true;
    let [above, leftTrunk] = [earlier.parent[node], false];
    for (; image[above] === ABSENT; above = earlier.parent[above]) {
      if (!isTrunk(earlier, above)) return false;
      leftTrunk ||= earlier.name[above].category !== 'root';
    }
    const [left, entered]: number[][] = [[], []];
    for (let [from, to] = [image[above], later.parent[target]]; from !== to;) {
      if (from > to) {
        left.push(from);
        from = later.parent[from];
      } else {
        entered.push(to);
        to = later.parent[to];
      }
    }
    if (entered.some((step) => guests[step].size === 0 && !isTrunk(later, step))) return false;
    const isRoot = (step: number): boolean => later.name[step].category === 'root';
    const isVertical = entered.every(isRoot) || (!leftTrunk && left.every(isRoot));
    return isVertical || [...left, ...entered].every((step) => isTrunk(later, step));
  }
}

/** The heaps come earliest first. What the last does not have is added under whatever held it. */
export function align(heaps: HeldGroup[][]): Aligned {
  const trees = heaps.map((groups) => new NameTree(groups));
  const last = trees[trees.length - 1];
  const images = trees.map((tree) => (tree === last ? null : new Overlay(tree, last).image));
  const sides = trees.map((tree, heap) => {
    const image = images[heap];
    image?.forEach((target, node) => {
      if (node > 0)
        image[node] = last.child(
          target === ABSENT ? image[tree.parent[node]] : last.parent[target],
          tree.name[node],
        );
    });
    return { groups: heaps[heap], nodeOf: image ? tree.nodeOf.map((node) => image[node]) : tree.nodeOf };
  });
  return { parent: last.parent, key: last.key, name: last.name, heaps: sides };
}
