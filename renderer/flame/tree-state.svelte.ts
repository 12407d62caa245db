import type { TraceSource, TreeNode, TreeRef } from '../../shared/contract.ts';
import { RowTree, trailTo, type Entry } from '../table/row-tree.svelte.ts';
import { messageOf } from '../ui/answer.svelte.ts';
import { heaviestWay, tellingStep, TOP_OF_TREE, topHolders } from './heaviest.ts';

const ROOT = 0;

/** The zoom and selection that a flame graph and its table share. Node numbers hold for one tree only. */
export class TreeState {
  readonly tree: TreeRef;
  readonly rows: RowTree<TreeNode>;
  focus = $state(ROOT);
  selected: TreeNode | null = $state.raw(null);
  error: string | null = $state(null);
  readonly #source: TraceSource;
  /** Counts the user's choices, so that a slow one cannot undo a later one. */
  #choice = 0;

  constructor(source: TraceSource, tree: TreeRef) {
    this.#source = source;
    this.tree = tree;
    this.rows = new RowTree({
      page: (range, trail) => source.treeRows({ ...range, tree, parent: trail.at(-1)?.node ?? ROOT }),
      expandable: ({ childCount }) => childCount > 0,
    });
  }

  selectEntry(entry: Entry<TreeNode>): void {
    this.#choice++;
    this.#show(trailTo(entry));
  }

  /** Selects a node, and opens the table down to it. */
  selectNode(node: number): Promise<void> {
    return this.#choose(Promise.resolve(node));
  }

  /** Starts the user off at what weighs most. */
  selectHeaviest(): Promise<void> {
    const found = this.#source.flame({ tree: this.tree, ...TOP_OF_TREE });
    return this.#choose(
      found.then(({ boxes }) => {
        const heaviest = topHolders(boxes).at(0);
        if (!heaviest) return ROOT;
        return (this.tree.bottomUp ? heaviest : tellingStep(heaviestWay(boxes, heaviest))).node;
      }),
    );
  }

  async #choose(wanted: Promise<number>): Promise<void> {
    const choice = ++this.#choice;
    try {
      const { trail } = await this.#source.flame({
        tree: this.tree,
        focus: await wanted,
        minShare: 1,
        maxDepth: 0,
      });
      if (choice !== this.#choice) return;
      this.#show(trail);
      const entry = await this.rows.reveal(trail.slice(1).map((step) => (row) => row.node === step.node));
      if (choice === this.#choice) this.rows.selected = entry;
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  /** Zooms out if the selection would otherwise be off the graph. */
  #show(trail: TreeNode[]): void {
    this.error = null;
    this.selected = trail.at(-1) ?? null;
    if (!trail.some(({ node }) => node === this.focus)) this.focus = ROOT;
  }
}
