// The questions that a flame graph asks. Like any `Answer`, these must be made while a component starts.
import type { FlameBox, SliceQuery, TraceSource, TreeNode, TreeRef } from '../../shared/contract.ts';
import { unpackBoxes } from '../../shared/flame/packed-boxes.ts';
import { Answer } from '../ui/answer.svelte.ts';
import type { Frame } from './layout.ts';

/** A tree, and the node that its graph starts from. Node numbers hold for that tree only. */
export interface Zoomed {
  tree: TreeRef;
  /** From the root down to that node. */
  trail: TreeNode[];
  focus: number;
  /** Down to where the graph starts when it is not zoomed. The root alone, unless the trunk is folded. */
  trunk: TreeNode[];
}

export function zoomedTree(
  source: TraceSource,
  ask: () => { tree: TreeRef; path: string[]; foldsTrunk?: boolean } | null,
): Answer<Zoomed> {
  const query = $derived(JSON.stringify(ask()));
  return new Answer(
    () => {
      const asked = JSON.parse(query) as ReturnType<typeof ask>;
      if (!asked) return undefined;
      const { tree, path, foldsTrunk } = asked;
      return Promise.all([source.followPath({ tree, path }), foldsTrunk ? source.trunk(tree) : null]).then(
        ([followed, trunk]) => {
          const trail = trunk && path.length === 0 ? trunk : followed;
          return { tree, trail, focus: trail[trail.length - 1].node, trunk: trunk ?? trail.slice(0, 1) };
        },
      );
    },
    { showsOutdated: true },
  );
}

export interface Slice {
  query: SliceQuery;
  boxes: FlameBox[];
  frame: Frame;
}

export function isInTimeOrder(tree: TreeRef): boolean {
  return tree.kind === 'samples' && tree.inTimeOrder === true;
}

/** Only there are the calls that all samples share a stack of boxes that say nothing. */
export function hasTrunk(tree: TreeRef): boolean {
  return tree.kind === 'samples' && !tree.bottomUp && !tree.inTimeOrder;
}

export function sameTree(one: TreeRef, other: TreeRef): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Asks again only when the question is really another. */
export function sliceOf(source: TraceSource, ask: () => SliceQuery | null): Answer<Slice> {
  const text = $derived(JSON.stringify(ask()));
  return new Answer(
    () => {
      const query = JSON.parse(text) as SliceQuery | null;
      if (!query) return undefined;
      return source.flameSlice(query).then(({ items, cells, ...frame }) => ({
        query,
        boxes: unpackBoxes({ items, cells }),
        frame: { ...frame, grain: isInTimeOrder(query.tree) ? query.minShare * frame.extent : 0 },
      }));
    },
    { showsOutdated: true },
  );
}
