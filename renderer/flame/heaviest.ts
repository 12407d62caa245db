import type { FlameBox, TreeNode } from '../../shared/contract.ts';

/** A child is followed while it carries this much of the weight that the way started with. */
const FOLLOWED_SHARE = 1 / 4;

const [SHARED_SHARE, WIDE_SHARE] = [0.9, 0.15];

/** Enough of a tree, from its root, for the functions here. */
export const TOP_OF_TREE = { focus: 0, minShare: 0.005, maxDepth: 12 };

/** The first boxes below the root and any other set of roots, heaviest first. */
export function topHolders(boxes: FlameBox[]): FlameBox[] {
  const rootSets = new Set([boxes.at(0)?.node]);
  const holders: FlameBox[] = [];
  for (const box of boxes) {
    if (box.parent === null || !rootSets.has(box.parent)) continue;
    if (box.category === 'root') rootSets.add(box.node);
    else holders.push(box);
  }
  return holders.sort((a, b) => b.total - a.total);
}

/** `start`, its heaviest child, that one's heaviest child and so on, for as long as they matter. */
export function heaviestWay(boxes: FlameBox[], start: FlameBox): FlameBox[] {
  const way = [start];
  let last = start;
  // Parents come before their children, and the heaviest child first.
  for (const box of boxes) {
    if (box.parent !== last.node) continue;
    if (box.total < start.total * FOLLOWED_SHARE) break;
    way.push((last = box));
  }
  return way;
}

/** The step that tells most about a way: the last with a source line, or else its end. */
export function heaviestStep(way: FlameBox[]): FlameBox {
  return way.findLast(({ location }) => location !== null) ?? way[way.length - 1];
}

/** What to show first of the way to a selection: from where the graph branches, down to the last box that is wide. */
export function openingOf(trail: TreeNode[]): [branch: TreeNode, last: TreeNode] {
  const lastOver = (share: number): TreeNode =>
    trail.findLast(({ total }) => total >= trail[0].total * share) ?? trail[0];
  return [lastOver(SHARED_SHARE), lastOver(WIDE_SHARE)];
}

/** In a comparison, the boxes that grew, weighed by how much. Otherwise, or if none did, the boxes as they are. */
export function byGrowth(boxes: FlameBox[]): FlameBox[] {
  const grown = boxes
    .map((box) => ({ ...box, total: box.change ? box.change.after - box.change.before : 0 }))
    .filter(({ total, category }) => total > 0 || category === 'root')
    .sort((a, b) => a.depth - b.depth || b.total - a.total);
  return topHolders(grown).length > 0 ? grown : boxes;
}
