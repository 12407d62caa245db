// What can be asked of any weighted tree, whether it is held whole or grows as it is looked at.

/** Node 0 is the root. */
export interface Tree {
  /** -1 for the root. */
  parentOf(node: number): number;
  /** What a node stands for; the tree's owner knows the meaning. */
  itemOf(node: number): number;
  totalOf(node: number): number;
  selfOf(node: number): number;
  hasChildren(node: number): boolean;
  /** Heaviest first. Those lighter than `minTotal` may be left out. */
  childrenOf(node: number, minTotal?: number): readonly number[];
  /** A number for a node that is the same whatever was looked at before, and the way back from it. */
  numberOf(node: number): number;
  nodeAt(number: number): number;
}

type EachChild = (node: number, visit: (child: number) => void) => void;

/** Sorts only the children that are asked for, since most are too light to draw, and keeps the order. */
export class HeaviestFirst {
  private readonly tree: Pick<Tree, 'totalOf'>;
  private readonly eachChild: EachChild;
  private readonly known = new Map<number, { minTotal: number; children: number[] }>();

  constructor(tree: Pick<Tree, 'totalOf'>, eachChild: EachChild) {
    this.tree = tree;
    this.eachChild = eachChild;
  }

  childrenOf(node: number, minTotal = -Infinity): number[] {
    const known = this.known.get(node);
    if (known && known.minTotal <= minTotal) return known.children;
    // Zooming asks for a little more in each frame.
    const least = known && minTotal > 0 ? minTotal / 8 : minTotal;
    const { tree } = this;
    const children: number[] = [];
    this.eachChild(node, (child) => tree.totalOf(child) >= least && children.push(child));
    this.known.set(node, { minTotal: least, children });
    return children.sort((a, b) => tree.totalOf(b) - tree.totalOf(a) || a - b);
  }
}

/** The part of a graph that is wanted. Weights are measured from the left edge of its top box, which is in row 0. */
export interface Bounds {
  from: number;
  to: number;
  /** Narrower boxes may be left out. */
  minWidth: number;
  lastRow: number;
}

export type BoxVisitor = (node: number, row: number, start: number, width: number) => void;

/** From the root down to the node. */
export function trailOf(tree: Tree, node: number): number[] {
  const trail: number[] = [];
  for (let step = node; step >= 0; step = tree.parentOf(step)) trail.push(step);
  return trail.reverse();
}

/** Visits boxes row by row, heaviest first. Returns whether more lie below the last row. */
export function layOut(tree: Tree, top: number, bounds: Bounds, visit: BoxVisitor): boolean {
  let [nodes, starts] = [[top], [0]];
  for (let row = 0; row <= bounds.lastRow && nodes.length > 0; row++) {
    const [nextNodes, nextStarts]: number[][] = [[], []];
    nodes.forEach((node, at) => {
      let start = starts[at];
      visit(node, row, start, tree.totalOf(node));
      for (const child of tree.childrenOf(node, bounds.minWidth)) {
        const width = tree.totalOf(child);
        if (width < bounds.minWidth || start > bounds.to) break;
        if (start + width >= bounds.from) {
          nextNodes.push(child);
          nextStarts.push(start);
        }
        start += width;
      }
    });
    [nodes, starts] = [nextNodes, nextStarts];
  }
  return nodes.length > 0;
}

/** The weight to the left of a node's box, within that of `top`. Null if it is not under `top`. */
export function startOf(tree: Tree, top: number, node: number): number | null {
  let start = 0;
  for (let step = node; step !== top; step = tree.parentOf(step)) {
    if (step === 0) return null;
    for (const sibling of tree.childrenOf(tree.parentOf(step))) {
      if (sibling === step) break;
      start += tree.totalOf(sibling);
    }
  }
  return start;
}
