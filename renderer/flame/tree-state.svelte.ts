import type { TraceSource, TreeNode, TreeRef } from '../../shared/contract.ts';
import { RowTree, trailTo, type Entry } from '../table/row-tree.svelte.ts';
import { messageOf } from '../ui/answer.svelte.ts';
import { byGrowth, heaviestWay, heaviestStep, TOP_OF_TREE, topHolders } from './heaviest.ts';

const ROOT = 0;

/** The names by which a trail is saved. */
export function pathOf(trail: TreeNode[]): string[] {
  return trail.flatMap(({ id, parent }) => (parent === null ? [] : [id]));
}

export function startsWith(path: string[], start: string[]): boolean {
  return start.every((id, at) => path[at] === id);
}

/** The selection that a flame graph and its table share. Node numbers hold for one tree only. */
export class TreeState {
  readonly tree: TreeRef;
  readonly rows: RowTree<TreeNode>;
  /** Down to the selected node. */
  trail: TreeNode[] = $state.raw([]);
  readonly selected = $derived(this.trail.at(-1) ?? null);
  error: string | null = $state(null);
  /** The table has been opened down to the first selection. */
  isOpened = $state(false);
  readonly #source: TraceSource;
  /** Counts the user's choices, so that a slow one cannot undo a later one. */
  #choice = 0;
  #isClosed = false;

  constructor(source: TraceSource, tree: TreeRef) {
    this.#source = source;
    this.tree = tree;
    this.rows = new RowTree({
      page: (range, trail) =>
        this.#isClosed
          ? Promise.resolve({ total: 0, rows: [] })
          : source.treeRows({ ...range, tree, parent: trail.at(-1)?.node ?? ROOT }),
      expandable: ({ hasChildren }) => hasChildren,
    });
  }

  /** Stops work that is under way, which would only make the engine build this tree again. */
  close(): void {
    this.#isClosed = true;
    this.#choice++;
  }

  selectEntry(entry: Entry<TreeNode>): void {
    this.#choice++;
    this.trail = trailTo(entry);
  }

  /** Selects a node, and opens the table down to it. These resolve to false if another choice came first. */
  selectNode(node: number): Promise<boolean> {
    return this.#choose(this.trailTo(node));
  }

  /** Goes as far along a path as this tree allows, or else starts the user off at what weighs most. */
  selectPath(path: string[] | null): Promise<boolean> {
    if (!path) return this.#choose(this.#heaviest());
    const followed = this.#source.followPath({ tree: this.tree, path });
    return this.#choose(
      followed.then((trail) => (trail.length > 1 || path.length === 0 ? trail : this.#heaviest())),
    );
  }

  async trailTo(node: number): Promise<TreeNode[]> {
    return (await this.#source.flame({ tree: this.tree, focus: node, minShare: 1, maxDepth: 0 })).trail;
  }

  async #heaviest(): Promise<TreeNode[]> {
    const boxes = byGrowth((await this.#source.flame({ tree: this.tree, ...TOP_OF_TREE })).boxes);
    const heaviest = topHolders(boxes).at(0);
    if (!heaviest || this.#isClosed) return boxes.slice(0, 1);
    return this.trailTo((this.tree.bottomUp ? heaviest : heaviestStep(heaviestWay(boxes, heaviest))).node);
  }

  async #choose(wanted: Promise<TreeNode[]>): Promise<boolean> {
    const choice = ++this.#choice;
    try {
      const trail = await wanted;
      if (choice !== this.#choice) return false;
      [this.trail, this.error] = [trail, null];
      void this.rows.reveal(trail.slice(1).map((step) => (row) => row.node === step.node)).then((entry) => {
        if (choice === this.#choice) this.rows.selected = entry;
        this.isOpened = true;
      });
      return true;
    } catch (error) {
      this.error = messageOf(error);
      this.isOpened = true;
      return false;
    }
  }
}
