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
  /** The table starts at its last node, or under the root. */
  readonly #trunk: TreeNode[];
  /** Counts the user's choices, so that a slow one cannot undo a later one. */
  #choice = 0;
  #isClosed = false;

  constructor(source: TraceSource, tree: TreeRef, trunk: TreeNode[]) {
    this.#source = source;
    this.#trunk = trunk;
    this.tree = tree;
    this.rows = new RowTree({
      page: async (range, trail) => {
        if (this.#isClosed) return { total: 0, rows: [] };
        if (trail.length === 0 && trunk.length > 1) return { total: 1, rows: trunk.slice(-1) };
        return source.treeRows({ ...range, tree, parent: trail.at(-1)?.node ?? ROOT });
      },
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
    this.trail = [...this.#trunk.slice(0, -1), ...trailTo(entry)];
  }

  /** Selects a node, and opens the table down to it. These resolve to false if another choice came first. */
  selectNode(node: number): Promise<boolean> {
    return this.#choose(this.trailTo(node));
  }

  /** Goes as far along a path as this tree allows, or else starts the user off at what weighs most. */
  selectPath(path: string[] | null): Promise<boolean> {
    if (!path) return this.#choose(this.#heaviest());
    const followed = this.#source.followPath({ tree: this.tree, path });
    const isNear = (trail: TreeNode[]): boolean => trail.length > 1 && !this.isFolded(trail);
    return this.#choose(
      followed.then((trail) => (trail.length > path.length || isNear(trail) ? trail : this.#heaviest())),
    );
  }

  /** Whether a trail ends at a call that the folded trunk hides. */
  isFolded(trail: TreeNode[]): boolean {
    const end = this.#trunk.length - 1;
    return end > 0 && trail.length > 1 && trail.at(end)?.node !== this.#trunk[end].node;
  }

  async trailTo(node: number): Promise<TreeNode[]> {
    return (await this.#source.flame({ tree: this.tree, focus: node, minShare: 1, maxDepth: 0 })).trail;
  }

  async #heaviest(): Promise<TreeNode[]> {
    const hot = await this.#source.hotPath({ tree: this.tree, focus: this.#trunk.at(-1)?.node ?? ROOT });
    if (hot.length > 0 || this.#isClosed) return hot;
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
      const listed = trail.slice(Math.max(1, this.#trunk.length - 1));
      void this.rows.reveal(listed.map((step) => (row) => row.node === step.node)).then((entry) => {
        if (choice === this.#choice) this.rows.selected = entry;
        // Otherwise the table would be one closed row.
        if (entry && !this.isOpened && listed.length === 1 && this.#trunk.length > 1)
          void this.rows.expand(entry);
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
