// Answers the contract's questions about any tree.
import type {
  Flame,
  FlameBox,
  FlameSlice,
  Named,
  Page,
  Range,
  SliceQuery,
  TreeItem,
  TreeMatches,
  TreeNode,
  Viewport,
} from '../../../../shared/contract.ts';
import { type BoxFigures, packBox } from '../../../../shared/flame/packed-boxes.ts';
import { named } from '../../../../shared/text/names.ts';
import { type Bounds, type BoxVisitor, layOut, startOf, trailOf, type Tree } from '../../../analysis/tree.ts';
import { Interner } from '../../../models/interning.ts';
import { memoize } from '../../../models/memoize.ts';
import { pageOf, placeKey } from '../common.ts';
import type { Change, TreeSource } from './tree-sources.ts';

export const MAX_MATCHES = 1000;

/** How the graph under some node is laid out. */
export interface Graph {
  extent: number;
  startTime: number | null;
  layOut(bounds: Bounds, visit: BoxVisitor): boolean;
  placeOf(node: number): { start: number; end: number } | null;
}

/** Nodes of interest in a tree of samples. */
export interface Landmarks {
  /** The heaviest of a frame's function. */
  nodeOf?(frame: number): number | null;
  trunkEnd?(): number;
  hottestUnder?(top: number): number | null;
}

export interface ViewParts extends Landmarks {
  tree: Tree;
  itemAt(item: number): TreeItem;
  search(matches: (name: Named) => boolean): TreeMatches;
  countOf?(node: number): number;
  changeOf?(node: number): Change;
  /** In place of heaviest first. */
  graph?: () => Graph;
}

export class TreeView {
  private readonly parts: ViewParts;
  private readonly tree: Tree;

  constructor(parts: ViewParts) {
    this.parts = parts;
    this.tree = parts.tree;
  }

  rows(parent: number, range: Range): Page<TreeNode> {
    const node = this.tree.nodeAt(parent);
    const depth = trailOf(this.tree, node).length;
    return pageOf(this.tree.childrenOf(node), range, (child: number) => this.nodeOf(child, depth));
  }

  flame(focus: number, minShare: number, maxDepth: number): Flame {
    const top = this.tree.nodeAt(focus);
    const trail = this.trailTo(top);
    const bounds = { from: 0, to: Infinity, minWidth: this.tree.totalOf(top) * minShare, lastRow: maxDepth };
    const boxes: FlameBox[] = [];
    layOut(this.tree, top, bounds, (node, row, start) =>
      boxes.push({ ...this.nodeOf(node, trail.length - 1 + row), start }),
    );
    return { trail, boxes };
  }

  slice({ focus, from, to, minShare, firstRow, lastRow }: SliceQuery): FlameSlice {
    const top = this.tree.nodeAt(focus);
    const depth = trailOf(this.tree, top).length - 1;
    const graph = this.graphUnder(top);
    const { extent, startTime } = graph;
    const items = new Interner<number, TreeItem>();
    const cells: number[] = [];
    let rows = 0;
    const bounds = { from: from * extent, to: to * extent, minWidth: minShare * extent, lastRow };
    const goesDeeper = graph.layOut(bounds, (node, row, start, width) => {
      rows = Math.max(rows, row + 1);
      if (row < firstRow) return;
      const item = this.tree.itemOf(node);
      packBox(
        cells,
        items.intern(item, () => this.parts.itemAt(item)),
        this.figuresOf(node, depth + row, start, width),
      );
    });
    return {
      extent,
      startTime,
      depth,
      rows,
      goesDeeper,
      items: items.values,
      cells: new Float64Array(cells),
    };
  }

  span(focus: number, node: number): Viewport | null {
    const graph = this.graphUnder(this.tree.nodeAt(focus));
    const place = graph.placeOf(this.tree.nodeAt(node));
    if (!place || place.end <= place.start) return null;
    return { from: place.start / graph.extent, to: place.end / graph.extent };
  }

  follow(path: string[]): TreeNode[] {
    const trail = [0];
    for (const id of path) {
      const children = this.tree.childrenOf(trail[trail.length - 1]);
      const next = children.find((child) => this.parts.itemAt(this.tree.itemOf(child)).id === id);
      if (next === undefined) break;
      trail.push(next);
    }
    return trail.map((node, depth) => this.nodeOf(node, depth));
  }

  search(matches: (name: Named) => boolean): TreeMatches {
    return this.parts.search(matches);
  }

  trunk(): TreeNode[] {
    return this.trailTo(this.parts.trunkEnd?.() ?? 0);
  }

  hotPath(focus: number): TreeNode[] {
    return this.trailTo(this.parts.hottestUnder?.(this.tree.nodeAt(focus)) ?? null);
  }

  pathToFunction(frame: number): TreeNode[] {
    return this.trailTo(this.parts.nodeOf?.(frame) ?? null);
  }

  private trailTo(last: number | null): TreeNode[] {
    return last === null ? [] : trailOf(this.tree, last).map((node, depth) => this.nodeOf(node, depth));
  }

  private graphUnder(top: number): Graph {
    const { tree } = this;
    return (
      this.parts.graph?.() ?? {
        extent: tree.totalOf(top),
        startTime: null,
        layOut: (bounds, visit) => layOut(tree, top, bounds, visit),
        placeOf(node) {
          const start = startOf(tree, top, node);
          return start === null ? null : { start, end: start + tree.totalOf(node) };
        },
      }
    );
  }

  private figuresOf(node: number, depth: number, start: number, total: number): BoxFigures {
    const { tree, parts } = this;
    return {
      node: tree.numberOf(node),
      parent: node === 0 ? null : tree.numberOf(tree.parentOf(node)),
      depth,
      hasChildren: tree.hasChildren(node),
      count: parts.countOf?.(node) ?? 0,
      self: tree.selfOf(node),
      total,
      start,
      change: parts.changeOf?.(node),
    };
  }

  private nodeOf(node: number, depth: number): TreeNode {
    const { start: _, change, ...figures } = this.figuresOf(node, depth, 0, this.tree.totalOf(node));
    return { ...this.parts.itemAt(this.tree.itemOf(node)), ...figures, ...(change && { change }) };
  }
}

export function searchWhole(
  tree: TreeSource['tree'],
  names: Named[],
  matches: (name: Named) => boolean,
): TreeMatches {
  const { nodes, count, total } = tree.search(
    Uint8Array.from(names, (name) => Number(matches(name))),
    MAX_MATCHES,
  );
  return { nodes: Array.from(nodes), count, total, isPartial: false };
}

export function wholeView({ tree, items, counts, changes }: TreeSource): TreeView {
  return new TreeView({
    tree,
    itemAt: memoize(Infinity, (item: number) => ({
      ...named(items[item].name),
      id: items[item].id ?? placeKey(items[item].name),
      subject: items[item].subject,
    })),
    search: (matches) =>
      searchWhole(
        tree,
        items.map(({ name }) => name),
        matches,
      ),
    countOf: (node) => counts[node] ?? 0,
    changeOf: changes && ((node) => changes[node]),
  });
}
